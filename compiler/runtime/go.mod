module example.com/syncrules

go 1.20
