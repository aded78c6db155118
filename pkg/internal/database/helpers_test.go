package database_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/ncruces/go-sqlite3"

	"github.com/evmap/evmap/pkg/cli"
)

// db is an empty database that one test has to itself.
type db struct {
	*testing.T
	server, dialect, url string
	name                 string   // on its server
	client               []string // the command that reads SQL from standard input; nil if there is none
}

var databases atomic.Int32

// servers returns those that speak a dialect.
func servers(dialect string) []string {
	return map[string][]string{
		"sqlite":   {"sqlite"},
		"mysql":    {"mariadb", "mysql"},
		"postgres": {"postgres", "pgbouncer"},
	}[dialect]
}

// open returns a new database. The servers are those of scripts/with-databases.sh.
func open(t *testing.T, name string) *db {
	t.Helper()
	dialect := strings.NewReplacer("mariadb", "mysql", "pgbouncer", "postgres").Replace(name)
	d := &db{T: t, server: name, dialect: dialect, name: fmt.Sprintf("test_%d_%d", os.Getpid(), databases.Add(1))}
	if dialect == "sqlite" {
		d.name = filepath.Join(t.TempDir(), "test.db")
		d.url = "sqlite:" + d.name
		if _, err := exec.LookPath("sqlite3"); err == nil {
			d.client = []string{"sqlite3", "-bail", d.name}
		}
		return d
	}
	server, err := url.Parse(os.Getenv("EVMAP_TEST_" + strings.ToUpper(name)))
	if err != nil || server.Scheme == "" {
		t.Skip("needs a server: make test-databases")
	}
	d.use(server, server.Path[1:])
	d.exec("CREATE DATABASE " + d.name + d.pick("", " CHARSET utf8mb4", ""))
	d.use(server, d.name)
	return d
}

// use points the URL and the client at one database of a server.
func (d *db) use(server *url.URL, name string) {
	server.Path = "/" + name
	d.url = server.String()
	if d.dialect == "postgres" {
		d.client = []string{"psql", "-X", "-q", "-v", "ON_ERROR_STOP=1", d.url}
		return
	}
	socket := server.Query().Get("socket")
	d.client = []string{"mariadb", "--no-defaults", "--socket", socket, "-u", server.User.Username(), name}
}

// each runs a test against the servers of some dialects, or else of all.
func each(t *testing.T, test func(*db), dialects ...string) {
	if len(dialects) == 0 {
		dialects = []string{"sqlite", "mysql", "postgres"}
	}
	for _, dialect := range dialects {
		on(t, test, servers(dialect)...)
	}
}

// on runs a test against some servers.
func on(t *testing.T, test func(*db), names ...string) {
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(open(t, name))
		})
	}
}

func (d *db) pick(sqlite, mysql, postgres string) string {
	return map[string]string{"sqlite": sqlite, "mysql": mysql, "postgres": postgres}[d.dialect]
}

// exec passes statements to the database's own client.
func (d *db) exec(statements string) {
	d.Helper()
	if err := d.try(statements); err != nil {
		d.Fatal(err)
	}
}

func (d *db) try(statements string) error {
	if d.client == nil {
		conn, err := sqlite3.Open(d.name)
		if err != nil {
			return err
		}
		return errors.Join(conn.Exec(statements), conn.Close())
	}
	client := exec.CommandContext(d.Context(), d.client[0], d.client[1:]...)
	client.Stdin = strings.NewReader(statements)
	if output, err := client.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// result is what a command line left behind.
type result struct {
	status         int
	stdout, stderr string
}

func run(ctx context.Context, stdin io.Reader, args ...string) result {
	var stdout, stderr bytes.Buffer
	status := cli.Main(ctx, args, cli.Streams{In: stdin, Out: &stdout, Err: &stderr})
	return result{status, stdout.String(), stderr.String()}
}

func (d *db) evmap(stdin string, args ...string) result {
	return run(d.Context(), strings.NewReader(stdin), args...)
}

// into returns the arguments that load the table t.
func (d *db) into(args ...string) []string {
	return append([]string{"-o", d.url, "-O", "table=t"}, args...)
}

// ok returns the output of a command line that must succeed.
func (d *db) ok(stdin string, args ...string) string {
	d.Helper()
	r := d.evmap(stdin, args...)
	if r.status != 0 {
		d.Fatalf("evmap %q: exit status %d: %s", args, r.status, r.stderr)
	}
	return r.stdout
}

func (d *db) wantFailure(r result, status int, message string) {
	d.Helper()
	if r.status != status || !strings.Contains(r.stderr, message) {
		d.Errorf("exit status %d with %q, want %d with %q", r.status, r.stderr, status, message)
	}
}

func (d *db) equal(want, got string) {
	d.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		d.Errorf("(-want +got):\n%s", diff)
	}
}

// query returns the rows of a statement that must succeed.
func (d *db) query(statement string) string {
	d.Helper()
	return d.ok("", d.url, "-I", "query="+statement)
}

// wantRows checks the table t.
func (d *db) wantRows(rows ...string) {
	d.Helper()
	d.equal(lines(rows...), d.ok("", d.url, "-I", "table=t"))
}

func (d *db) file(name, text string) string {
	d.Helper()
	name = filepath.Join(d.TempDir(), name)
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		d.Fatal(err)
	}
	return name
}

// await returns once a query gives the wanted rows.
func (d *db) await(query string, rows ...string) {
	d.Helper()
	var r result
	for range 600 {
		r = d.evmap("", d.url, "-I", "query="+query)
		if r.stdout == lines(rows...) {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	d.Fatalf("%s still gives %+v", query, r)
}

// stream is a command line that is running with a pipe for its input.
type stream struct {
	pipe      *io.PipeWriter
	interrupt context.CancelFunc
	done      chan result
}

func (d *db) start(args ...string) stream {
	ctx, cancel := context.WithCancel(d.Context())
	r, w := io.Pipe()
	s := stream{w, cancel, make(chan result, 1)}
	go func() {
		s.done <- run(ctx, r, args...)
		r.CloseWithError(nil)
	}()
	return s
}

func (s stream) send(events string) { fmt.Fprint(s.pipe, events) }

func (s stream) end() result {
	s.pipe.CloseWithError(nil)
	return <-s.done
}

func lines(all ...string) string {
	if len(all) == 0 {
		return ""
	}
	return strings.Join(all, "\n") + "\n"
}

// numbered returns events whose id counts from 1.
func numbered(count int) string {
	var events strings.Builder
	for id := range count {
		fmt.Fprintf(&events, "{\"id\":%d}\n", id+1)
	}
	return events.String()
}
