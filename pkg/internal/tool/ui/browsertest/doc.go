// Package browsertest tests evmap ui from outside. With the build tag browser, as in make test-ui,
// it also drives the page in Chromium.
package browsertest
