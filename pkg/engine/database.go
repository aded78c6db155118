package engine

import "github.com/evmap/evmap/pkg/internal/database"

// Database returns the input that reads the table or the query that the
// program's input options name, from the database at a URL such as
// sqlite:shop.db or postgres://app@db.example/shop. Only a run connects.
func (p *Program) Database(url string) (Input, error) {
	source, err := database.NewSource(url, p.input)
	if err != nil {
		return Input{}, err
	}
	return Input{Name: source.Name, Batches: source.Open}, nil
}

// ToDatabase returns the destination that loads the table that a program's
// output options name, in one transaction. inputs are those of the run: if one
// reads the same SQLite file, the rows wait for its end.
func ToDatabase(url string, inputs []Input) (Destination, error) {
	return newTableDestination(url, inputs, false)
}

// AppendToDatabase is ToDatabase for a live stream. It commits every second, and at the end however the run went.
func AppendToDatabase(url string, inputs []Input) (Destination, error) {
	return newTableDestination(url, inputs, true)
}

func newTableDestination(url string, inputs []Input, live bool) (Destination, error) {
	address, err := database.ParseURL(url)
	if err != nil {
		return nil, err
	}
	destination := &database.Destination{Address: address, Live: live}
	for _, input := range inputs {
		destination.Expect(input.Name)
	}
	return destination, nil
}

func isTable(d Destination) bool {
	d, _ = unwrap(d)
	_, ok := d.(*database.Destination)
	return ok
}
