//! Links between stars: the Delaunay triangulation, thinned around its minimum spanning tree.

use pathfinding::undirected::kruskal::kruskal_indices;
use spade::{DelaunayTriangulation, Point2, Triangulation};

use super::distance_squared;

/// `places` must be distinct.
pub fn link(places: &[(i32, i32)], sparsity: f64) -> Vec<(u32, u32)> {
    let points = places.iter().map(|&(x, y)| Point2::new(f64::from(x), f64::from(y))).collect();
    let mesh = DelaunayTriangulation::<Point2<f64>>::bulk_load_stable(points).expect("whole numbers are valid places");
    let length = |one: usize, other: usize| (distance_squared(places[one], places[other]) as f64).sqrt();

    let (mut by_length, mut by_waste) = (Vec::new(), Vec::new());
    for edge in mesh.undirected_edges() {
        let [from, to] = edge.vertices().map(|vertex| vertex.fix().index());
        let (one, other, direct) = (from.min(to), from.max(to), length(from, to));
        let corners = [edge.as_directed(), edge.as_directed().rev()].map(|side| side.opposite_vertex());
        let corners = corners.into_iter().flatten().map(|corner| corner.fix().index());
        let detour = corners.map(|corner| length(one, corner) + length(corner, other)).fold(f64::INFINITY, f64::min);
        // Near 1 where going by way of a third star is hardly longer.
        let redundancy = direct / detour;
        // The ends break ties, so that the order of the mesh's edges does not matter.
        by_length.push((one, other, (distance_squared(places[one], places[other]), one, other)));
        by_waste.push((direct * redundancy * redundancy * redundancy, (one as u32, other as u32)));
    }

    let tree = kruskal_indices(places.len(), by_length);
    let mut links: Vec<_> = tree.map(|(one, other, _)| (one as u32, other as u32)).collect();
    links.sort_unstable();
    by_waste.retain(|(_, link)| links.binary_search(link).is_err());
    by_waste.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
    let kept = (by_waste.len() as f64 * (1.0 - sparsity)).round() as usize;
    links.extend(by_waste.iter().take(kept).map(|(_, link)| link));
    links.sort_unstable();
    links
}
