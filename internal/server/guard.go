package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

var (
	errToken  = refuse(http.StatusUnauthorized, "send the server's RESTAMP_TOKEN in the header Authorization: Bearer TOKEN")
	errOrigin = refuse(http.StatusForbidden, "a web page from another origin may not post here")
	errHost   = refuse(http.StatusForbidden, "address the server as localhost or by its IP address; another name needs RESTAMP_TOKEN or --no-auth")
)

// guard decides who may use the server.
type guard struct {
	// tokenDigest is nil if there is no token. Digests are compared so that timing gives away not even the length.
	tokenDigest []byte
	open        bool
	origins     *http.CrossOriginProtection
}

func newGuard(token string, open bool) *guard {
	g := &guard{open: open, origins: http.NewCrossOriginProtection()}
	if token != "" {
		g.tokenDigest = digest(token)
	}
	return g
}

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

func (g *guard) check(r *http.Request) *refusal {
	if g.origins.Check(r) != nil {
		return errOrigin
	}
	if g.tokenDigest != nil {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(digest(strings.TrimSpace(token)), g.tokenDigest) != 1 {
			return errToken
		}
		return nil
	}
	// A page whose owner points its name at this machine (DNS rebinding) passes for the same origin.
	switch {
	case isFixedHost(r.Host):
		return nil
	case !g.open:
		return errHost
	case r.Header.Get("Origin") != "": // browsers send it with every POST
		return errOrigin
	}
	return nil
}

// isFixedHost reports whether no DNS record can change what a Host header stands for.
func isFixedHost(header string) bool {
	host := strings.ToLower((&url.URL{Host: header}).Hostname())
	_, err := netip.ParseAddr(host)
	return err == nil || host == "" || host == "localhost"
}
