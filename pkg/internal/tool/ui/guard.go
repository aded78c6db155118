package ui

import (
	"crypto/subtle"
	"net/http"
	"strings"
)

// policy lets the page run its own scripts and reach its own server, and nothing else. With
// trusted types and no policy to make them, no text can become markup even by mistake.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// guard keeps out other users of the machine, and other sites in the user's browser.
type guard struct {
	host string
	// token is the first part of each path. A cookie would also go to the host's other ports.
	token string
}

// protect returns a handler that passes on the requests which are admitted, without the token in their path.
func (g guard) protect(next http.Handler) http.Handler {
	inner := http.StripPrefix("/"+g.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if !g.admits(r) {
			http.Error(w, "Open the whole address that evmap ui printed.", http.StatusForbidden)
			return
		}
		inner.ServeHTTP(w, r)
	})
}

func (g guard) admits(r *http.Request) bool {
	token, _, isFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	hasToken := isFolder && subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) == 1
	origin := r.Header.Get("Origin")
	isOwnOrigin := origin == "http://"+g.host || origin == "" && r.Method == http.MethodGet
	return hasToken && r.Host == g.host && isOwnOrigin
}
