/// The k of each row. Those of opposite sign give both values of y for one x.
pub const MULTIPLIERS: [i32; 8] = [0, 1, -1, 2, -2, 3, 1234567, -1234567];
