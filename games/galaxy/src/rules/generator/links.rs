//! Links between stars: the Delaunay triangulation, thinned around its minimum spanning tree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spade::handles::{FixedUndirectedEdgeHandle, FixedVertexHandle};
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::{Pace, distance_squared};

type Mesh = DelaunayTriangulation<Corner>;
/// The lower star first.
type Link = (u32, u32);

#[derive(Clone, Copy)]
struct Corner {
    star: u32,
    place: (i32, i32),
}

impl HasPosition for Corner {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.place.0.into(), self.place.1.into())
    }
}

impl Corner {
    fn link(self, other: Self) -> Link {
        (self.star.min(other.star), self.star.max(other.star))
    }

    fn distance(self, other: Self) -> f64 {
        (distance_squared(self.place, other.place) as f64).sqrt()
    }
}

/// `places` must be distinct, and are best in random order.
pub async fn link(places: &[(i32, i32)], sparsity: f64, pace: &mut Pace) -> Vec<Link> {
    let mesh = triangulate(places, pace).await;
    let parents = span(&mesh, pace).await;
    let (mut links, mut spare) = (Vec::new(), Vec::new());
    for edge in mesh.fixed_undirected_edges() {
        pace.spend(1).await;
        let [one, other] = mesh.undirected_edge(edge).vertices().map(|end| end.fix());
        let link = mesh.vertex(one).data().link(*mesh.vertex(other).data());
        if parents[one.index()] == Some(other) || parents[other.index()] == Some(one) {
            links.push(link);
        } else {
            // Floats above zero are in the order of their bits.
            spare.push((waste(&mesh, edge).to_bits(), link));
        }
    }
    let kept = (spare.len() as f64 * (1.0 - sparsity)).round() as usize;
    if kept < spare.len() {
        pace.spend(spare.len() as u64).await;
        spare.select_nth_unstable(kept);
    }
    links.extend(spare[..kept].iter().map(|(_, link)| link));
    pace.spend(links.len() as u64).await;
    links.sort_unstable();
    links
}

/// In rounds that double in size, each along a winding path. So each star lies near the last, and moves few edges.
async fn triangulate(places: &[(i32, i32)], pace: &mut Pace) -> Mesh {
    let mut corners: Vec<Corner> = (0..).zip(places).map(|(star, &place)| Corner { star, place }).collect();
    let reach = places.iter().map(|(_, y)| y.abs()).max().unwrap_or(0);
    let (mut mesh, mut done) = (Mesh::with_capacity(places.len(), 3 * places.len(), 2 * places.len()), 0);
    while done < places.len() {
        let round = &mut corners[done..places.len().min(2 * done + 1)];
        let strip_height = 1 + 4 * reach / round.len().isqrt() as i32;
        pace.spend(round.len() as u64).await;
        round.sort_by_cached_key(|&Corner { place: (x, y), .. }| {
            let strip = y.div_euclid(strip_height);
            (strip, if strip % 2 == 0 { x } else { -x })
        });
        done += round.len();
        for corner in round {
            pace.spend(4).await;
            mesh.insert(*corner).expect("whole numbers are valid places");
        }
    }
    mesh
}

/// Prim's algorithm. Gives each vertex's parent in the tree, where the first is its own.
async fn span(mesh: &Mesh, pace: &mut Pace) -> Vec<Option<FixedVertexHandle>> {
    let (mut parents, mut nearest) = (vec![None; mesh.num_vertices()], vec![i64::MAX; mesh.num_vertices()]);
    // The stars of a link break ties, so that the order of the mesh does not matter.
    let mut frontier = BinaryHeap::new();
    frontier.extend(mesh.fixed_vertices().next().map(|first| Reverse((0, (0, 0), first, first))));
    while let Some(Reverse((_, _, vertex, parent))) = frontier.pop() {
        pace.spend(1).await;
        if parents[vertex.index()].is_some() {
            continue;
        }
        parents[vertex.index()] = Some(parent);
        for edge in mesh.vertex(vertex).out_edges() {
            let (here, there, next) = (*edge.from().data(), *edge.to().data(), edge.to().fix());
            let length = distance_squared(here.place, there.place);
            if parents[next.index()].is_none() && length <= nearest[next.index()] {
                nearest[next.index()] = length;
                frontier.push(Reverse((length, here.link(there), next, vertex)));
            }
        }
    }
    parents
}

/// High for a link that is long, and hardly shorter than the way round by a third star.
fn waste(mesh: &Mesh, edge: FixedUndirectedEdgeHandle) -> f64 {
    let edge = mesh.undirected_edge(edge).as_directed();
    let (one, other) = (*edge.from().data(), *edge.to().data());
    let thirds = [edge, edge.rev()].into_iter().filter_map(|side| Some(*side.opposite_vertex()?.data()));
    let detour = thirds.map(|third| one.distance(third) + third.distance(other)).fold(f64::INFINITY, f64::min);
    let (direct, redundancy) = (one.distance(other), one.distance(other) / detour);
    direct * redundancy * redundancy * redundancy
}
