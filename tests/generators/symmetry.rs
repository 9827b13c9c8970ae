//! Rules about three heaps, which may or may not treat them alike.

use fastrand::Rng;

const DECLARATIONS: &str = "board 1 by 3
    state h: list[3] of 0..2 = 0
    state n: 0..2 = 0
    unordered h
    const t = [2, 0]
";

/// A capital stands for one of the forms in its row. Deep down, only the first three are taken.
/// `#` is a new name, and `@` the latest one.
const GRAMMAR: &[(char, &str)] = &[
    (
        'P',
        "move a(i in 0..2) { let #0 = h[i]; S; S }¦move a(i in K, #0 in 0..1) { S }¦move a(#0 in L) { let i = find(h, @); S }¦\
           def f(i, #0) { T; return I }\nmove a(i in 0..2) { h[i] = f(i, n) }¦\
           def f(i, #0) = B\ngoal any(f(i, 1) for i in 0..2)¦def f(i, #0) = B\nnever f(i, n) for i in 0..2",
    ),
    (
        'S',
        "h[i] = I¦n = I¦require B¦cost abs(I)¦if B { S }¦if B { S } else { S }¦h[i] -= 1¦n += I¦h = L¦h[K] = I¦\
           for #1 in L { S }¦for #1 in 0..2 { if B { h[@] = n } }¦for #1 in L { if B { break }; S }¦\
           while h[i] > 0 and B { h[i] -= 1; S; require h[i] < 2; if B { break }; h[i] = min(h[i], 0) }¦\
           for #1 in 0..n { S }¦let #1 = I; S¦let #1 = I; if B { @ += 1 }; n = @¦swap h[i], h[J]",
    ),
    (
        'T',
        "if B { return I }¦let #1 = I; if B { return @ }¦for #1 in L { if B { return I } }¦\
           for #1 in 0..n { if B { break }; T }¦let #1 = L; @[J] = I; if B { return sum(@) }",
    ),
    (
        'I',
        "h[i]¦@¦n¦1¦sum(L)¦len(L)¦(I + I)¦(I - I)¦abs(I - I)¦max(I, I)¦(if B then I else I)¦(max(L) ?? I)¦(t[I] ?? I)¦\
           count(B for #1 in L)¦(cell(0, I).col)¦(cell(0, I).col ?? I)¦(first(L) ?? I)¦h[J]¦len(K)¦(I ^ I)¦((if B then t[I] else I) ?? 1)",
    ),
    (
        'J',
        "i¦i¦(i + 1) % 3¦0¦n¦find(h, max(h))¦(if B then 0 else 1)",
    ),
    (
        'B',
        "h[i] > 0¦@ == n¦I == I¦I < I¦I != I¦I in L¦I not in L¦(B and B)¦(B or B)¦not (B)¦all(B for #1 in L)¦any(B for #1 in L)¦\
           L == L¦set(L) == set(L)¦K == K¦K <= K¦i in K¦distinct(L)¦defined(I)¦I == I == I¦defined(t[I] == 0 and B)¦L == []",
    ),
    (
        'L',
        "h¦h¦sorted(h)¦[I for #1 in L]¦[I for #1 in L if B]¦(L + L)¦[I]¦h[K]¦list(set(L))¦reverse(L)¦take(L, 2)¦\
           (if B then L else L)¦[I, I, I]¦flatten([L for #1 in L])¦[h[#1] for @ in 0..2 if @ != i]",
    ),
    (
        'K',
        "keys(h)¦(keys(h) - {i})¦{i}¦{#1 for @ in 0..2 if h[@] > I}¦(K | K)¦(K - K)¦(K & K)¦(if B then K else K)¦{0}",
    ),
];

struct Writer {
    rng: Rng,
    names: usize,
}

impl Writer {
    fn expand(&mut self, symbol: char, depth: usize, mut latest: usize) -> String {
        let forms = GRAMMAR.iter().find(|it| it.0 == symbol).unwrap().1;
        let forms: Vec<&str> = forms.split('¦').collect();
        let choices = if depth + self.rng.usize(..3) > 3 {
            3
        } else {
            forms.len()
        };
        let (form, mut text) = (forms[self.rng.usize(..choices)], String::new());
        // A comprehension uses its name before it binds it, and its collection cannot.
        let (outer, own) = (latest, self.names);
        self.names += 1;
        let mut chars = form.chars();
        while let Some(char) = chars.next() {
            match char {
                '#' => {
                    chars.next();
                    latest = own;
                    text += &format!("x{own}");
                }
                '@' => text += &format!("x{latest}"),
                'A'..='Z' => {
                    let is_source = text.ends_with(" in ") || text.ends_with(&format!("x{own} = "));
                    let is_element = form.contains(" for #") && latest == outer;
                    let name = if is_source && latest == own {
                        outer
                    } else if is_element {
                        own
                    } else {
                        latest
                    };
                    text += &self.expand(char, depth + 1, name);
                }
                _ => text.push(char),
            }
        }
        text
    }
}

pub fn puzzle(seed: u64) -> String {
    let rng = Rng::with_seed(seed);
    DECLARATIONS.to_owned() + &Writer { rng, names: 0 }.expand('P', 0, usize::MAX)
}
