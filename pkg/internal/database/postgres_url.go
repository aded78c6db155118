package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

func postgresConnector(url string) (connector, error) {
	config, err := pgconn.ParseConfig(url)
	if invalid, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		invalid.ConnString = ""
		return nil, errors.New(strings.TrimPrefix(invalid.Error(), "cannot parse ``: "))
	}
	if err != nil {
		return nil, err
	}
	if err := takeClientParameters(config); err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["client_encoding"] = "UTF8"
	return func(ctx context.Context, a access) (connection, error) { return openPostgres(ctx, config, a) }, nil
}

// takeClientParameters removes those that psql handles itself, and that the driver would send to the server.
func takeClientParameters(config *pgconn.Config) error {
	parameters := config.RuntimeParams
	for name, text := range parameters {
		switch name {
		case "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout",
			"sslcompression", "gsslib", "gssdelegation", "load_balance_hosts", "fallback_application_name":
			// These only tune a connection, and Go keeps one alive by itself.
		case "gssencmode":
			if text != "disable" && text != "prefer" {
				return errors.New("evmap has no GSSAPI encryption, so gssencmode is disable or prefer; it has sslmode")
			}
		case "hostaddr":
			if net.ParseIP(text) == nil || strings.HasPrefix(config.Host, "/") {
				return errors.New("hostaddr takes one IP address, beside the name of a host")
			}
			config.LookupFunc = func(context.Context, string) ([]string, error) { return []string{text}, nil }
		case "sslcrl", "sslcrldir", "requirepeer", "ssl_min_protocol_version", "ssl_max_protocol_version":
			return fmt.Errorf("evmap cannot make the check that %s asks for", name)
		default:
			continue
		}
		delete(parameters, name)
	}
	return nil
}
