//! Every way to write an expression, by the type of its result.
//!
//! `@type` is an expression of that type, `@~type` a list or set of it, and `@=type` a constant.
//! `@small` is an int near 0, `@name` any name in scope, and `@for` the clauses of a comprehension,
//! whose names the other holes may read. The state variables `n` and `out` are always there;
//! `out` has too many values for a table, so what passes through a map with that key is boxed.
//! A leading `?` marks what may be missing, and a leading `!` what is often an error.

use std::sync::LazyLock;

use super::types::Type;

/// Each template with the type of its result.
pub static ALL_TEMPLATES: LazyLock<Vec<(Type, &str)>> = LazyLock::new(|| {
    let of_one_type = |&(mut result, templates): &(&str, &'static str)| {
        let result = Type::read(&mut result);
        let templates = templates.lines().flat_map(|line| line.trim().split(" ; "));
        templates.map(move |template| (result.clone(), template))
    };
    TEMPLATES.iter().flat_map(of_one_type).collect()
});

/// A result type, and templates with ` ; ` or a line end between them.
const TEMPLATES: &[(&str, &str)] = &[
    (
        "T",
        "if @bool then @T else @T ; if @bool then @T else @T ; @T ?? @T
        ?@[T][@small] ; ?@[T][@int] ; ?@=[T][@small] ; ?@{U:T}[@U] ; ?@={U:T}[@U]
        ?@{cell:T}[@cell] ; ?@{cell:T}[n, @small] ; @(T,U).0 ; @(U,T).1
        ?first(@~T) ; ?last(@~T) ; ?min(@~T) ; ?max(@~T) ; ?first(@T @for) ; ?min(@T @for)
        ?max(@T @for) ; min(@T, @T) ; max(@T, @T, @T) ; ?find(@{T:U}, @U)
        {out: @T}[out] ; {out: @T}[out] ; [@T, @T][out % 2]",
    ),
    (
        "int",
        "@int + @int ; @int - @int ; @int * @int ; @int + @=int ; @=int - @int ; @int * @=int ; -(0 + @int)
        @int / 2 ; @int / -3 ; @int / 7 ; @int % 4 ; @int % 3 ; @int % -4 ; @int % -5 ; @int / -1
        @int / (@int | 1) ; @int % (@int | 1) ; @int / (abs(@int) + 1) ; @int % (abs(@int) + 1)
        !@int / @int ; !@int % @int ; @int & @int ; @int | @int ; @int ^ @int ; @int & @=int
        @int << (@int % 5) ; @int >> (@int % 70) ; 1 << (@int % 63) ; !@int << @int ; !@int >> @int
        !@int << 61 ; !@int * 4611686018427387904 ; !@int + 9223372036854775805
        !-9223372036854775806 - @int ; !(-9223372036854775807 - @small) / (@small - 2)
        abs(@int) ; sign(@int) ; gcd(@int, @int) ; pow(@int, @int % 4) ; !pow(@int, @int)
        number(@int % 10 @for) ; !number(@~int) ; sum(@~int) ; sum(@int @for) ; count(@~bool)
        count(@bool @for) ; len(@~T) ; len(@{T:U}) ; len(@int..@int) ; ?find(@~T, @T)
        ?find(@[T], @T, @T) ; code(@char) ; int(@bool) ; int(@colour) ; !int(@char)
        int(text(@int % 100)) ; !int(@[char]) ; ((@int, @int, 1) + @small * (1, @int, 0)).1
        (-(@int, @small) - (@int, 2)).0 ; ?distances_from(@small, {1: [@small], 2: [@small, 1]})[@small]
        !distances_from(0, {0: [(1, @int), (2, 3)], 1: [(2, @small)]})[2]
        @cell.row ; @cell.col ; @offset.row ; @offset.col ; manhattan(@cell, @cell)
        manhattan(@offset) ; board.rows - @cell.row",
    ),
    (
        "bool",
        "@bool and @bool ; @bool or @bool ; not @bool ; @bool and @bool ; @bool or @bool
        @T == @T ; @T != @T ; @T < @T ; @T <= @T ; @T > @T ; @T >= @T ; @T == @=T ; @T != @=T
        @int < @int ; @int <= @=int ; @int > @=int ; @int == @int ; @int <= @int < @int
        @T == @T != @T ; @{T} <= @{T} ; @{T} >= @{T} ; @{T:U} == @{T:U} ; @[T] < @[T]
        @T in @~T ; @T not in @~T ; @T in @={T} ; @T in @{T:U} ; @int in @int..@int
        @int not in @int..<@int ; @char in @char..@char ; @cell in board ; @[T] == [] ; @{T} != {}
        all(@~bool) ; any(@~bool) ; all(@bool @for) ; any(@bool @for) ; all([@bool @for])
        distinct(@~T) ; distinct(@T @for) ; disjoint(@~T, @~T) ; defined(@T) ; defined(@cell + @offset)
        defined(@[T][@int]) ; defined(first(@T @for)) ; defined(@{T:U}[@T]) ; defined(find(@~T, @T))",
    ),
    (
        "char",
        "upper(@char) ; lower(@char) ; char(97 + @int % 4) ; char(48 + @int % 10) ; !char(@int)",
    ),
    ("colour", "list(Colour)[@int % 3]"),
    (
        "cell",
        "@cell + @offset ; @cell + @=offset ; @cell - @offset ; @offset + @cell ; @cell + (@small, 1)
        cell(@small, @small) ; cell(@int, @cell.col) ; cell(@cell.col, @cell.row)
        (@cell + @offset) ?? @cell",
    ),
    (
        "offset",
        "@offset + @offset ; @offset - @offset ; -@offset ; @offset * @small ; @int * @offset
        @cell - @cell ; offset(@int, @small) ; clockwise(@offset) ; counterclockwise(@offset)
        orthogonal[@int % 4] ; knight_moves[@int % 8] ; @offset + (@small, @small)",
    ),
    ("(T,U)", "(@T, @U) ; (@T, @U) ; (@T, @=U)"),
    (
        "[T]",
        "[@T] ; [@T, @T] ; [@T, @T, @T] ; [@T @for] ; [@T @for] ; @[T] + @[T] ; @[T] + [@T]
        @[T] * (@int % 3) ; !@small * @[T] ; if @bool then [] else @[T] ; sorted(@~T) ; reverse(@~T)
        list(@{T}) ; values(@{U:T}) ; values(@~T) ; rotate(@~T, @int) ; rotate(@[T], 1)
        take(@~T, @int % 4) ; drop(@~T, @int % 4) ; take_last(@~T, @int % 4) ; drop_last(@~T, @int % 4)
        take(@[T], 2) ; drop(@[T], 1) ; drop_last(@[T], 1) ; !take(@[T], @int) ; !drop_last(@[T], @int)
        flatten(@[[T]]) ; flatten(@~T @for) ; ?@[T][@~int] ; ?@[T][@small..@small] ; ?@[T][[@small, 0]]
        ?@{U:T}[@~U] ; splice(@[T], @int % 3, @int % 3, @[T]) ; !splice(@[T], @int, @int, @[T])",
    ),
    ("[(T,U)]", "zip(@~T, @~U) ; zip(@[T], @[U])"),
    ("[int]", "digits(abs(@int)) ; !digits(@int) ; list(@small..@small) ; ints(@[char])"),
    ("[[char]]", "split(@[char]) ; split(@[char], \"a\") ; !split(@[char], @[char])"),
    (
        "[char]",
        "text(@T) ; \"a{@name}{{{@name}\" ; join(@~T) ; join(@~T, @[char]) ; upper(@[char])
        lower(@[char]) ; \"ab\"",
    ),
    (
        "[cell]",
        "ray(@cell, @=offset) ; ray(@cell, @offset) ; between(@cell, @cell)
        between(@cell, @cell) ?? []",
    ),
    ("[offset]", "orthogonal ; diagonal ; king_moves"),
    (
        "[{T}]",
        "subsets(take(@~T, 4), @int % 3) ; subsets({@T, @T, @T}, 1..2) ; !subsets(take(@~T, 3), @int)",
    ),
    (
        "{T}",
        "{@T} ; {@T, @T} ; {@T, @T, @T} ; {@T @for} ; {@T @for} ; @{T} | @{T} ; @{T} & @{T}
        @{T} ^ @{T} ; @{T} - @{T} ; @{T} - {out: @{T}}[out] ; @{T} | {@T} ; @{T} - {@T} ; @{T} ^ {@T} ; @{T} & @={T} ; @={T} - @{T}
        set(@[T]) ; keys(@{T:U}) ; union(@[{T}]) ; union(@~T @for) ; if @bool then @{T} else {}",
    ),
    (
        "{int}",
        "@small..@small ; @small..<@small ; 0..@small ; n..n + 2 ; keys(@~T) ; (@int..@int) & (-2..5)
        @{int} & (@int..@int) ; @{int} - (@int..<@int) ; (@{int} | (out..out + 1))
        places(@[T], @[T])",
    ),
    ("{char}", "'a'..char(96 + @int % 5) ; char(97 + @int % 5)..<'d'"),
    ("{colour}", "Colour - @{colour}"),
    (
        "{cell}",
        "neighbours(@cell) ; neighbours(@cell, @~offset) ; neighbors(@cell, knight_moves)
        flood(@cell, @~cell) ; flood(@cell, board - @{cell}) ; flood(@cell, @{cell}, @~offset)
        cells(@{cell:T}, @T) ; cells(@{cell:T}, @=T, @T) ; board - @{cell} ; @{cell} + @offset
        @{cell} - @offset ; @{cell} + @=offset ; @cell + @{offset} ; @cell + @={offset}
        keys(distances_from(@cell, @{cell})) ; keys(distances_from(@{cell}, board, @~offset))",
    ),
    ("{offset}", "@{cell} - @cell"),
    (
        "{T:U}",
        "{@T: @U} ; {@T: @U, @T: @U} ; {@=T: @U, @=T: @U} ; {@T: @U @for}
        if @bool then @{T:U} else @{T:U}",
    ),
    ("{T:[U]}", "group(@~(T,U)) ; group((@T, @U) @for)"),
];
