autocmd BufNewFile,BufRead *.mr setfiletype ovid
