"""The terms that manuals use for what a question says in everyday words.

Each line has the everyday words and phrases, a colon, and the terms. It works only in that
direction. A phrase is two words with a hyphen. It matches across words of grammar, so `give-up` is
in "gives it up".
"""

from functools import lru_cache

from bonsai.text.terms import stem

_WEB = """
301 302 303 307 308 another-url another-page: redirect location
400 422 bad-request: validation invalid
401 403 logged-in signed-in sign-in log-in: authentication authorization unauthorized
404 not-exist unknown-route: notfound found missing
413 too-large too-big too-long: limit maximum size length
429 too-many too-often hammer: throttle rate limit
500 crash blow-up: error exception
another-domain different-domain other-domain another-origin cross-origin cross-site: cors origin
query-string url-parameter: params query search
real-ip real-address client-ip behind-proxy load-balancer nginx: proxy forwarded
forward: proxy
3000 8000 8080: port
phone other-machine other-device another-machine lan outside: host expose external
save-file: download attachment
file-upload form-data: multipart
self-signed: certificate verify
two-way real-time realtime: websocket
every-request each-request all-request every-route all-route: middleware hook interceptor global
every-call all-call same-host: default base
keep-alive reuse-connection: pool keepalive session
stylesheet css image asset: static
poll periodically every-second every-minute every-hour: interval periodic schedule
nightly daily every-day every-night: schedule cron periodic
stay-logged remember: session cookie persist
"""
_DATABASES = """
upsert already-exist insert-update: conflict upsert duplicate
auto-increment autoincrement: sequence serial identity
all-nothing atomically: transaction atomic
part-transaction: savepoint nested
roll-back undo go-back: rollback revert downgrade reverse
extra-query many-query: eager prefetch related
up-front upfront ahead-time in-advance: eager prefetch preload
on-demand when-needed only-when: lazy defer
raw-sql plain-sql: raw text execute
paginate paging next-page: pagination limit offset cursor
look-up: get lookup find
parent-deleted also-delete: cascade
two-table both-table related-table: join relationship
query-plan slow-query: explain analyze
back-up backup: dump
bulk-load many-row million thousand: bulk batch chunk
case-insensitive ignore-case ignoring-case regardless-case: insensitive case lower
stale dead dropped: disconnect stale expired
alive: liveness ping health
schema-change: migration alter
"""
_DATA = """
duplicate repeated twice: unique distinct duplicate
one-of in-list among: contains membership
how-many: count length number
add-up total: sum aggregate
average: mean avg
moving-average running-total sliding: rolling window cumulative
biggest largest highest top: max largest
smallest lowest: min smallest
percent percentage fraction share: proportion normalize ratio
per-category each-group per-group bucket: group aggregate
wide long-format: pivot melt reshape
nan na gap: missing null
fill-in: fill default
flatten one-level: flat explode expand
line-up side-by: align zip concatenate
shuffle randomly: random sample
backwards opposite: reverse descending
newest-first highest-first: descending order
alphabetical alphabetically: sort order
in-common overlap: intersection
leave-out left-out except: omit exclude
keep-only only-some subset: pick filter include select
indexed keyed lookup: key mapping
pass-test: predicate
deeply all-level: deep recursive nested
itself self-referencing tree: recursive self
one-by one-time: iterate iterator
all-memory whole-file huge: stream chunk iterator
piece-by bit-by gradually incrementally: stream incremental chunk
"""
_TEXT_AND_TIME = """
whitespace trailing leading: strip trim
zero-pad leading-zero: pad fill
capital capitalize caps: uppercase upper case
start-with begin-with: prefix
end-with: suffix extension
cut-off shorten: truncate
cut-short partial incomplete: partial truncated
special-character: escape quote encode
garbled accent unicode: encoding charset
human-readable readable pretty nicely: format pretty indent
placeholder fill-template: interpolate template format
decimal-place: round precision
money currency: decimal
thousands-separator: format locale grouping
language translate: locale translation internationalization
ago: relative distance
how-long elapsed took: duration elapsed timer
between-date age: difference
time-zone utc local-time: timezone offset
unix-time epoch: timestamp
saturday sunday: weekend
monday tuesday wednesday thursday friday: weekday
today right-now: current now
"""
_CONTROL = """
too-slow hang forever stuck long-time give-up: timeout
try-again flaky transient: retry
wait-longer: backoff exponential
same-time at-once simultaneously in-parallel: concurrent parallel
one-after in-order: sequential serial
race: lock atomic
ctrl-c ctrl interrupt: sigint signal interrupt
gracefully cleanly: graceful shutdown
clean-up afterwards tear-down: cleanup teardown finalizer close
set-up beforehand: setup before initialize
app-start server-start on-start: startup lifespan initialize
in-background fire-forget: background detach
later: delay defer schedule
too-frequently keystroke stop-typing: debounce throttle
expensive recompute recalculate redo: cache memoize
out-date: stale invalidate outdated
reload refetch: refresh invalidate
on-change file-change whenever: watch listener event
hot-reload auto-restart: watch reload hmr
runtime on-fly programmatically: dynamic
fall-back if-missing not-set not-given: default fallback
external-program shell-command another-program: subprocess spawn exec
exit-code: status returncode
keep-going carry-on: continue ignore
first-failure first-error: fail bail abort
swallow: suppress ignore
stack-trace: traceback stack
uncaught: unhandled exception
"""
_TYPES_AND_OPTIONS = """
read-only not-change unchangeable: immutable frozen readonly
must-provide compulsory: required
not-required may-omit: optional
null none: nullable optional
either: union
fixed-set allowed-value few-value: enum choice literal
convert-automatically string-number: coerce parse cast
another-name second-name different-name nickname shorthand short-name: alias
several-time multiple-time more-once: multiple repeat
any-number variable-number: variadic multiple
extra-key extra-field unknown-key unknown-field: strict extra additional unrecognized
own-rule own-check custom-check: validator refine custom
derived calculated: computed
get-type: infer
internal: private
ask-user: prompt input
yes-no are-sure: confirm
true-false on-off: boolean flag
usage: help
without-doing what-would preview: dry
less-output quieter noisy: quiet silent
more-output more-detail: verbose debug
mask censor hide-password: redact secret
colour color: ansi style
piped: tty terminal
percent-complete: progress
"""
_TESTS_AND_TOOLS = """
several-input many-input different-input each-input: parametrize
fake pretend stand-in: mock patch stub
was-called: spy mock
expect-error expect-exception: raises throws
approximately roughly tolerance: approx close
once-per only-once: scope once
print-output: capture stdout
throwaway scratch: temporary
exact-version: pin exact
reproducible: lock frozen
no-network without-internet without-network: offline
system-wide everywhere: global
without-installing one-off: run exec temporary
local-package local-folder: editable link path
private-registry mirror company: registry index
out-dated newer-version: outdated upgrade
vulnerability vulnerable cve: audit security
sub-dependency depend-on: transitive dependency
free-space disk-space reclaim: prune clean usage
unused leftover: prune dangling
survive persist: volume persistent
share-folder host-folder host-directory: mount bind volume
open-port reach-port: publish expose
get-shell: exec interactive
smaller bundle-size: minify optimize
older-browser: target legacy
sub-path subpath subfolder: base prefix
shortcut: alias
syntax grammar: synopsis
"""
_LINES = "\n".join(
    (_WEB, _DATABASES, _DATA, _TEXT_AND_TIME, _CONTROL, _TYPES_AND_OPTIONS, _TESTS_AND_TOOLS)
).splitlines()


@lru_cache(maxsize=4096)
def jargon(*stems: str) -> tuple[str, ...]:
    """The terms for a word, or for a phrase of two."""
    starts = [each[:3] for each in stems]
    likely = (line for line in _LINES if starts[0] in line and starts[-1] in line)
    return tuple(
        stem(term)
        for everyday, _, terms in (line.partition(":") for line in likely)
        for phrase in everyday.split()
        if phrase.startswith(starts[0]) and tuple(map(stem, phrase.split("-"))) == stems
        for term in terms.split()
    )
