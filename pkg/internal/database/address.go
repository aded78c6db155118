package database

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Address says where a database is.
type Address struct {
	// Name is the URL without user, password and parameters. It is the only part that may be shown.
	Name string
	// File is set for SQLite.
	File string

	dialect sql.Dialect
	connect connector
}

// IsURL reports whether s is meant as the address of a database, and not as the name of a file.
func IsURL(s string) bool {
	if strings.HasPrefix(s, "sqlite:") {
		return true
	}
	scheme, _, hasHost := strings.Cut(s, "://")
	isPath := len(scheme) <= len("C") || strings.ContainsAny(scheme, `/\.`)
	return hasHost && !isPath
}

var errURL = errors.New("a database URL reads SCHEME://USER:PASSWORD@HOST:PORT/DATABASE, " +
	"with any of @ / ? # % in its parts written as %40 %2F %3F %23 %25")

// urlPattern matches what follows a URL's scheme, and captures the hosts and the
// database. Unlike package url, PostgreSQL takes several hosts, and a folder as one.
var urlPattern = lazyPattern(`^(?:[^@]*@)?(` + hostPattern + `(?:,` + hostPattern + `)*(?:/[^?]*)?)(?:\?.*)?$`)

const hostPattern = `(?:\[[\w:.%]+\]|[\pL\w.%~-]*)(?::\d*)?`

func unescaped(part string) string {
	plain, err := url.PathUnescape(part)
	if err != nil {
		return part
	}
	return plain
}

// ParseURL checks an address without connecting. Its error never quotes the URL.
func ParseURL(text string) (Address, error) {
	if file, ok := strings.CutPrefix(text, "sqlite:"); ok {
		return sqliteAddress(text, strings.TrimPrefix(file, "//"))
	}
	scheme, rest, _ := strings.Cut(text, "://")
	parts := urlPattern().FindStringSubmatch(rest)
	if parts == nil || hasStrayMark(rest) {
		return Address{}, errURL
	}
	scheme = strings.ToLower(scheme)
	address := Address{Name: scheme + "://" + unescaped(parts[1])}
	var err error
	switch scheme {
	case "mysql", "mariadb":
		address.dialect = sql.MySQL
		address.connect, err = mysqlConnector(text)
	case "postgres", "postgresql":
		address.dialect = sql.Postgres
		address.connect, err = postgresConnector(scheme + "://" + rest)
	default:
		const known = "sqlite:, mysql:// and postgres://"
		unknown := message.Quote(scheme + "://")
		return Address{}, fmt.Errorf("%s is no database that evmap knows; there is %s", unknown, known)
	}
	return address, address.blame(err)
}

func sqliteAddress(name, file string) (Address, error) {
	if file == "" {
		return Address{}, errors.New("sqlite: is followed by the name of a file, as in sqlite:events.db")
	}
	return Address{Name: name, File: file, dialect: sql.SQLite, connect: sqliteConnector(file)}, nil
}

// hasStrayMark reports whether part of a password, in what follows a URL's
// scheme, could be taken for a name that messages show.
func hasStrayMark(rest string) bool {
	userEnd := max(0, strings.LastIndexByte(rest, '@'))
	return strings.ContainsAny(rest[:userEnd], "@/?") || strings.Contains(rest, "#")
}

// SharesFile reports whether two addresses lead to one SQLite file.
func (a Address) SharesFile(other Address) bool {
	first, err := os.Stat(a.File)
	if err != nil {
		return false
	}
	second, err := os.Stat(other.File)
	return err == nil && os.SameFile(first, second)
}

// blame puts the database's name before an error.
func (a Address) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", a.Name, err)
}
