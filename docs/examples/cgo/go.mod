module decide

go 1.20
