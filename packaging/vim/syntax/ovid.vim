" Ovid specs. Any name before `(` is shown as a function, so built-ins need no list.
if exists('b:current_syntax')
  finish
endif

syntax match ovidFunction /\<\K\k*\ze(/
syntax match ovidFollowUp /\<\K\k*'/
syntax match ovidNumber /\%(\<\d[0-9_]*\%(\.[0-9_]*\)\=\|\.\d[0-9_]*\)\%([eE][-+]\=\d\+\)\=/
syntax match ovidNumber /\<0[xXoObB][0-9a-fA-F_]\+/
syntax match ovidOperator /\~=\|[<>]\~/
syntax match ovidReserved /\<\%(out\|seed\|cpu_time\|wall_time\|peak_memory\)\>'\@!/
syntax keyword ovidKeyword and or not in is if else for lambda within
syntax keyword ovidConstant None True False

" These words are ordinary names anywhere else.
syntax match ovidKeyword /\%(^\|[{]\)\@1<=\s*\zs\%(include\|subject\|optional\s\+input\|input\|let\|assume\|relation\|expect\)\>\%(\s*=\|'\)\@!/
syntax match ovidKeyword /\%(\<expect\s\+\)\@20<=\%(sometimes\ze\s*:\|rate\ze\s\+[0-9.]\)/
syntax match ovidKeyword /\%([0-9)]\s*\|\k\s\+\)\@8<=ulps\=\ze\s*\%($\|[,#}]\)/

syntax region ovidText start=/\%(\<[bB]\)\="/ end=/"/ end=/$/ contains=ovidEscape
syntax region ovidText start=/\<\%([rR][bB]\=\|[bB][rR]\)"/ skip=/\\./ end=/"/ end=/$/
syntax region ovidText start=/\<\%([fF][rR]\=\|[rR][fF]\)"/ end=/"/ end=/$/ contains=ovidEscape,ovidField,ovidBraces
syntax region ovidText start=/\%(\<[bB]\)\="""/ end=/"""/ contains=ovidEscape
syntax region ovidText start=/\<\%([rR][bB]\=\|[bB][rR]\)"""/ skip=/\\./ end=/"""/
syntax region ovidText start=/\<\%([fF][rR]\=\|[rR][fF]\)"""/ end=/"""/ contains=ovidEscape,ovidField,ovidBraces
syntax cluster ovidValue contains=ovidFunction,ovidFollowUp,ovidNumber,ovidReserved,ovidKeyword,ovidConstant,ovidText,ovidNested
syntax region ovidField matchgroup=ovidEscape start=/{/ end=/}/ contained contains=@ovidValue
syntax region ovidNested start=/{/ end=/}/ contained contains=@ovidValue
syntax match ovidBraces /{{\|}}/ contained
syntax match ovidEscape /\\\_[^{}]/ contained
syntax match ovidComment /#.*/ contains=@Spell
syntax sync fromstart

highlight default link ovidBraces ovidEscape
highlight default link ovidComment Comment
highlight default link ovidConstant Constant
highlight default link ovidEscape SpecialChar
highlight default link ovidFollowUp Type
highlight default link ovidFunction Function
highlight default link ovidKeyword Statement
highlight default link ovidNumber Number
highlight default link ovidOperator Operator
highlight default link ovidReserved PreProc
highlight default link ovidText String

let b:current_syntax = 'ovid'
