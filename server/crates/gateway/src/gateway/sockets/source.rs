//! Linux: a socket that listens on every address must answer from the one that was asked, or the client will not listen.

#![allow(unsafe_code)]

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use libc::{c_int, cmsghdr, in_addr, in_pktinfo, in6_addr, in6_pktinfo, msghdr};

/// The level and name of the option that has the kernel say where each datagram was sent.
pub fn option(address: SocketAddr) -> (c_int, c_int) {
    if address.is_ipv4() { (libc::IPPROTO_IP, libc::IP_PKTINFO) } else { (libc::IPPROTO_IPV6, libc::IPV6_RECVPKTINFO) }
}

/// One control message that names a local address.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Source {
    header: cmsghdr,
    info: Info,
}

#[derive(Clone, Copy)]
#[repr(C)]
union Info {
    v4: in_pktinfo,
    v6: in6_pktinfo,
}

impl Source {
    pub fn blank() -> Self {
        // SAFETY: these C structs hold only integers.
        unsafe { std::mem::zeroed() }
    }

    /// Has a receive write here.
    pub fn offer(this: *mut Self, message: &mut msghdr) {
        (message.msg_control, message.msg_controllen) = (this.cast(), size_of::<Self>() as _);
    }

    /// After a receive into `message`.
    pub fn read(&self, message: &msghdr) -> Option<IpAddr> {
        // SAFETY: any bytes are a valid `Info`.
        let (v4, v6) = unsafe { (self.info.v4, self.info.v6) };
        match (self.header.cmsg_level, self.header.cmsg_type) {
            _ if message.msg_controllen == 0 => None,
            (libc::IPPROTO_IP, libc::IP_PKTINFO) => Some(v4.ipi_spec_dst.s_addr.to_ne_bytes().into()),
            (libc::IPPROTO_IPV6, libc::IPV6_PKTINFO) => Some(Ipv6Addr::from(v6.ipi6_addr.s6_addr).into()),
            _ => None,
        }
    }

    /// Has `message` leave from `local`. With `None`, the kernel chooses.
    #[inline]
    pub fn choose(&mut self, local: Option<IpAddr>, message: &mut msghdr) {
        let (level, kind, info_bytes) = match local {
            None => return message.msg_controllen = 0,
            Some(IpAddr::V4(local)) => {
                let ipi_spec_dst = in_addr { s_addr: u32::from_ne_bytes(local.octets()) };
                self.info.v4 = in_pktinfo { ipi_ifindex: 0, ipi_spec_dst, ipi_addr: in_addr { s_addr: 0 } };
                (libc::IPPROTO_IP, libc::IP_PKTINFO, size_of::<in_pktinfo>())
            }
            Some(IpAddr::V6(local)) => {
                self.info.v6 = in6_pktinfo { ipi6_addr: in6_addr { s6_addr: local.octets() }, ipi6_ifindex: 0 };
                (libc::IPPROTO_IPV6, libc::IPV6_PKTINFO, size_of::<in6_pktinfo>())
            }
        };
        let len = std::mem::offset_of!(Self, info) + info_bytes;
        (self.header.cmsg_level, self.header.cmsg_type, self.header.cmsg_len) = (level, kind, len as _);
        (message.msg_control, message.msg_controllen) = (std::ptr::from_mut(self).cast(), len as _);
    }
}
