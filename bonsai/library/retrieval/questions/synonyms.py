"""Words that a question and its answer may use for the same thing, in writing about software."""

from functools import lru_cache

from bonsai.text.terms import stem

# One group to a line, or between bars. A phrase of two words is written as one.
_GROUPS = """
delete remove erase drop purge prune uninstall discard destroy getrid wipe throwaway
clean clear cleanup prune purge reset | create make generate build produce
add append insert include attach | change modify update edit alter mutate tweak adjust
update upgrade bump refresh | show display print list output view see
get retrieve fetch obtain read return grab | find search locate lookup discover detect
findout figureout determine detect inspect | check verify validate test ensure makesure
run execute launch start invoke spawn | call invoke | start begin startup boot initialize spinup
stop terminate kill halt abort cancel quit exit shutdown | close end finish complete done
pause suspend sleep wait delay | resume continue restart | restart reload reboot
disable off deactivate prevent suppress turnoff switchoff optout silence
enable activate allow permit turnon switchon optin let | skip ignore exclude omit bypass leaveout
avoid prevent | forbid disallow deny reject refuse block prohibit | hide exclude private
set configure specify define declare customize setup | setting option configuration config flag
argument parameter arg param option | folder directory dir | path location
error exception failure fail crash complain | bug issue problem | throw raise emit | catch handle
trigger fire emit cause | package library dependency module crate | function method
field property attribute member | array list vector | dictionary dict map mapping | string text
number integer numeric | count number amount | size length | big large huge | small little tiny
fast faster quick speed performance speedup optimize efficient | slow performance expensive
several multiple many | every all each | whole entire full | single one | part portion subset
latest newest recent new newer | old older previous legacy outdated earlier stale
deprecated obsolete legacy | same identical equal duplicate | different another other separate
required mandatory require need | missing absent undefined | empty blank | unused unneeded orphan
limit maximum max restrict cap constrain | minimum min | reduce shrink decrease minimize
increase grow raise | send transmit emit | receive incoming accept | reply response respond
endpoint route | url address link | host hostname machine server | machine computer system
login authenticate authentication auth signin credential | logout signout | user account
password secret credential token sensitive | permission privilege access | root admin superuser
secure safe security | ssl tls https certificate cert | encrypt cipher | hash digest checksum
env environment | variable var | app application program | binary executable | command cli
terminal console tty shell | repo repository | monorepo workspace | doc documentation
database db | query statement | row record | column field
memory ram | disk drive storage filesystem | cpu core processor
save store persist write keep | keep preserve retain | copy clone duplicate
move rename migrate | replace override overwrite substitute swap | convert transform turn cast
combine merge join concatenate | split separate divide | sort order sequence | choose select pick
undo revert rollback restore | parallel concurrent simultaneous | async asynchronous
sync synchronous blocking | subprocess child | listener handler callback hook
watch listen monitor observe subscribe notify track | retry attempt try | repeat loop iterate
mock fake stub | publish release | deploy ship production | download fetch pull | upload push
pin lock freeze | compress gzip zip | extract unpack unzip decompress | parse decode deserialize
serialize encode stringify | expose export public | import load | plugin extension addon
body payload | frontend client browser | backend server | background detach daemon
connect reach communicate talk | disconnect detach | share common reuse | own custom
specific particular certain given | exact precise | nested recursive inner | transitive indirect
default fallback | precedence priority | conflict clash collision | match pattern wildcard glob
regex regexp regularexpression | compare comparison difference diff | calculate compute measure
time duration timestamp | timeout deadline expire | state status | kind type | label tag
id identifier | item element entry | example sample | debug troubleshoot diagnose
immutable readonly constant | automatic auto | temporary temp tmp | permanent persistent
info information detail metadata | compatible support | dev development | prod production
js javascript | ts typescript | mac macos | char character | signature sign
chunk piece batch | bulk batch many | unique distinct duplicate | unknown extra unexpected
color colour | license licence | behavior behaviour
millisecond ms | second sec | kilobyte kb | megabyte mb | gigabyte gb
"""
_LINES = [f" {line}" for line in _GROUPS.replace("|", "\n").splitlines()]


@lru_cache(maxsize=4096)
def synonyms(term: str) -> tuple[str, ...]:
    """The other terms of each group that has this one."""
    start = f" {term[:4]}"
    likely = [group for group in _LINES if start in group]
    groups = ([*map(stem, group.split())] for group in likely)
    return tuple(dict.fromkeys(s for group in groups if term in group for s in group if s != term))
