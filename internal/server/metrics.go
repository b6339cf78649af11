package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/restamp/restamp/internal/stream"
)

// metrics has no label whose value a client chooses, so the number of series is fixed.
type metrics struct {
	handler                       http.Handler
	requests, events, unconverted *prometheus.CounterVec
	seconds                       *prometheus.HistogramVec
}

func newMetrics(inFlight func() int) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "restamp_requests_in_flight", Help: "Requests being received, run or answered."},
		func() float64 { return float64(inFlight()) })
	return &metrics{
		handler:     promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 8}),
		requests:    counter("restamp_requests_total", "Requests, by the status of the reply.", "endpoint", "code"),
		events:      counter("restamp_events_total", "Events, by what became of them.", "endpoint", "outcome"),
		unconverted: counter("restamp_unconverted_values_total", "Values that a conversion could not read.", "endpoint"),
		seconds: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "restamp_request_duration_seconds", Help: "Time from the headers of a request to its reply.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 4, 10),
		}, []string{"endpoint"}),
	}
}

// endpointMetrics has the series of one endpoint, which exist from the start.
type endpointMetrics struct {
	requests                                               *prometheus.CounterVec
	written, kept, emitted, dropped, rejected, unconverted prometheus.Counter
	seconds                                                prometheus.Observer
}

func (m *metrics) forEndpoint(name string) *endpointMetrics {
	events := func(outcome string) prometheus.Counter { return m.events.WithLabelValues(name, outcome) }
	return &endpointMetrics{
		requests: m.requests.MustCurryWith(prometheus.Labels{"endpoint": name}),
		written:  events("written"), kept: events("kept"), emitted: events("emitted"), dropped: events("dropped"), rejected: events("rejected"),
		unconverted: m.unconverted.WithLabelValues(name),
		seconds:     m.seconds.WithLabelValues(name),
	}
}

func (m *endpointMetrics) record(status int, s stream.Stats, took time.Duration) {
	m.requests.WithLabelValues(strconv.Itoa(status)).Inc()
	m.seconds.Observe(took.Seconds())
	m.written.Add(float64(s.Written - s.Kept))
	m.kept.Add(float64(s.Kept))
	m.emitted.Add(float64(s.Emitted))
	m.dropped.Add(float64(s.Dropped))
	m.rejected.Add(float64(s.Rejected))
	m.unconverted.Add(float64(s.Unconverted))
}
