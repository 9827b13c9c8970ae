" Wend. Most of its keywords are special only where a line starts, and not before `=`.

if exists('b:current_syntax')
  finish
endif

syntax keyword wendControl let if then else for while break return because
syntax keyword wendOperator and or not in of
syntax keyword wendBoolean true false
syntax keyword wendValue up down left right stay orthogonal diagonal king_moves knight_moves
syntax match wendLink /\<\%(above\|as\|below\|by\|chess\|each\|like\|moves\|one\|origin\|until\|without\|wrap\)\>/
syntax match wendType /\<\%(bool\|int\|char\|cell\|offset\|text\|list\|set\|grid\)\>/
syntax match wendFunction /\<\%(abs\|sign\|gcd\|pow\|min\|max\|digits\|number\|all\|any\|count\|distinct\|disjoint\|defined\|len\|sum\|first\|last\|sorted\|reverse\|list\|set\|keys\|values\|take\|drop\|take_last\|drop_last\|rotate\|zip\|union\|flatten\|find\|subsets\|group\|text\|join\|upper\|lower\|code\|char\|int\|cell\|offset\|cells\|neighbours\|neighbors\|ray\|between\|flood\|distances_from\|places\|splice\|split\|ints\|manhattan\|clockwise\|counterclockwise\)\ze(/
syntax match wendDeclaration /\%(^\s*\|;\s*\)\@80<=\%(puzzle\|param\|const\|enum\|board\|state\|def\|move\|always\|never\|goal\|maximize\|minimize\|estimate\|prefer\|unordered\|show\|draw\|input\|case\|use\|within\|vary\)\>\%(\s*[-+*/%|&^]\==\|\.\)\@!/
syntax match wendStatement /\%(^\s*\|[;{]\s*\)\@80<=\%(require\|swap\|cost\|label\|expect\)\>\%(\s*[-+*/%|&^]\==\|}\)\@!/
syntax match wendStatement /\%(^\s*\|[;{]\s*\)\@80<=\%(comment\|header\|title\|read\|run_length\)\ze\s*["']/
syntax match wendStatement /\%(^\s*\|[;{]\s\+\)\@80<=\%(notes\|run_length\|blank_rows\|upright\)\ze\s*\%([;}#]\|$\)/
syntax match wendStatement /\%(^\s\+\|[;{]\s\+\)\@80<=\%(fixed\|allow\|values\|empty\|shapes\|overlay\)\ze\s\+\%(\w\|["'([{]\)/

syntax match wendNumber /\<\d[0-9_]*\>/
syntax match wendComment /#.*/ contains=@Spell
syntax match wendCharacter /'\%(\\.\|[^'\\]\)'/
syntax region wendText start=/"/ end=/"\|$/ contains=wendEscape,wendInsertion
syntax region wendPicture start=/"""/ end=/"""/
syntax region wendBraces start=/{/ end=/}/ transparent
syntax region wendInsertion matchgroup=wendEscape start=/{/ end=/}\|$/ contained contains=TOP
syntax match wendEscape /\\.\|{{\|}}/ contained
syntax sync fromstart

highlight default link wendDeclaration Keyword
highlight default link wendStatement Statement
highlight default link wendControl Conditional
highlight default link wendOperator Keyword
highlight default link wendLink Keyword
highlight default link wendBoolean Boolean
highlight default link wendValue Constant
highlight default link wendType Type
highlight default link wendFunction Function
highlight default link wendNumber Number
highlight default link wendComment Comment
highlight default link wendCharacter Character
highlight default link wendText String
highlight default link wendPicture String
highlight default link wendEscape SpecialChar

let b:current_syntax = 'wend'
