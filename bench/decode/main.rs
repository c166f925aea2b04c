//! Times the Rust client's decoding, and writes its stream to a folder for the other clients.

mod stream;

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let folder = PathBuf::from(std::env::args().nth(1).expect("a folder for the streams"));
    std::fs::write(folder.join("entered.json"), serde_json::to_vec(&stream::entered())?)?;
    for rows in stream::SIZES {
        let snapshots = stream::snapshots(rows);
        let framed = snapshots.iter().flat_map(|bytes| [&(bytes.len() as u32).to_ne_bytes()[..], bytes].concat());
        std::fs::write(folder.join(format!("{rows}.snapshots")), Vec::from_iter(framed))?;
        println!("{rows} rows: {} bytes a snapshot", snapshots[1].len());
        stream::time_rust(rows, &snapshots);
    }
    Ok(())
}
