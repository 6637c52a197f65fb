//! IDA* for the 15-puzzle as a programmer would write it: one board changed in place, the Manhattan
//! distance updated by table for the tile that moved, and no move straight back.
//! Usage: ida FILE, where each line is a number and 16 tiles. Prints each line's fewest moves.

const NOWHERE: usize = 16;

struct Search {
    board: [u8; 16],
    /// Each cell's neighbours, and how many there are.
    neighbours: [([u8; 4], usize); 16],
    /// By tile, then by cell.
    distance: [[i32; 16]; 16],
}

impl Search {
    fn new(board: [u8; 16]) -> Self {
        let manhattan = |a: usize, b: usize| ((a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4)) as i32;
        let mut neighbours = [([0; 4], 0); 16];
        for (cell, (list, len)) in neighbours.iter_mut().enumerate() {
            for next in (0..16).filter(|&next| manhattan(cell, next) == 1) {
                list[*len] = next as u8;
                *len += 1;
            }
        }
        let distance = std::array::from_fn(|tile| std::array::from_fn(|cell| manhattan(tile, cell)));
        Search { board, neighbours, distance }
    }

    fn reaches_goal(&mut self, gap: usize, previous: usize, estimate: i32, moves_left: i32) -> bool {
        if estimate == 0 {
            return true;
        }
        let (list, len) = self.neighbours[gap];
        for from in list[..len].iter().map(|&from| from as usize).filter(|&from| from != previous) {
            let tile = self.board[from];
            let distance = &self.distance[tile as usize];
            let next = estimate + distance[gap] - distance[from];
            if next < moves_left {
                self.board[gap] = tile;
                if self.reaches_goal(from, gap, next, moves_left - 1) {
                    return true;
                }
                self.board[from] = tile;
            }
        }
        false
    }

    fn fewest_moves(mut self) -> i32 {
        let gap = self.board.iter().position(|&tile| tile == 0).expect("a gap");
        let estimate = (0..16).filter(|&c| c != gap).map(|c| self.distance[self.board[c] as usize][c]).sum();
        // Each move changes the estimate by one, so only every second bound can be met.
        (estimate..).step_by(2).find(|&bound| self.reaches_goal(gap, NOWHERE, estimate, bound)).unwrap()
    }
}

fn main() {
    let path = std::env::args().nth(1).expect("usage: ida FILE");
    for line in std::fs::read_to_string(path).expect("a readable file").lines() {
        let tiles: Vec<u8> = line.split_whitespace().skip(1).map(|tile| tile.parse().expect("a tile")).collect();
        println!("{}", Search::new(tiles.try_into().expect("16 tiles")).fewest_moves());
    }
}
