package ui

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"path"
	"strconv"
	"time"
)

//go:embed page
var pageFiles embed.FS

// largestRequest bounds a dropped file. The page sends only the beginning of a larger one.
const largestRequest = 64 << 20

// Server serves one session.
type Server struct {
	session  *Session
	listener net.Listener
	guard    guard
}

// Listen opens a port of the loopback address. For 0, the system picks it.
func Listen(ctx context.Context, session *Session, port int) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	return &Server{session, listener, guard{host: listener.Addr().String(), token: rand.Text()}}, nil
}

// URL returns the page's address, which is a secret.
func (s *Server) URL() string { return "http://" + s.guard.host + "/" + s.guard.token + "/" }

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /", servePage)
	routes.HandleFunc("GET /api/catalog", func(w http.ResponseWriter, _ *http.Request) { reply(w, newCatalog()) })
	routes.HandleFunc("GET /api/paths", s.servePaths)
	routes.HandleFunc("POST /api/command", s.serveCommand)
	routes.HandleFunc("POST /api/file", s.serveFile)
	server := &http.Server{
		Handler:           s.guard.protect(http.MaxBytesHandler(routes, largestRequest)),
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // which Serve reports
	err := server.Serve(s.listener)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// servePage names each type itself, since a system's table can have a wrong one for scripts.
func servePage(w http.ResponseWriter, r *http.Request) {
	name := path.Join("page", r.URL.Path)
	if name == "page" {
		name = "page/index.html"
	}
	content, err := fs.ReadFile(pageFiles, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	types := map[string]string{
		".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml",
	}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content) // a browser that has gone needs no answer
}

func (s *Server) servePaths(w http.ResponseWriter, r *http.Request) {
	reply(w, s.session.Paths(r.URL.Query().Get("target")))
}

func (s *Server) serveCommand(w http.ResponseWriter, r *http.Request) {
	var c Command
	if err := json.NewDecoder(r.Body).Decode(&c); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply(w, s.session.Do(r.Context(), c))
}

// serveFile takes a sample or an example that was pasted or dropped.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	content, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	query := r.URL.Query()
	c := Command{Do: "use", Key: query.Get("as"), Name: query.Get("name"), Text: string(content)}
	reply(w, s.session.Do(r.Context(), c))
}

func reply(w http.ResponseWriter, answer any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // a browser that has gone needs no answer
}
