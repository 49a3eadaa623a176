"""Words that a question and its answer use for the same thing, in writing about software."""

from functools import cache

from bonsai.markdown.terms import stem

_GROUPS = """
delete remove erase drop purge prune uninstall discard
clean clear cleanup prune purge reset
create make generate build
add append insert include
change modify update edit alter mutate
update upgrade bump refresh
show display print list output view see
get retrieve fetch obtain read return
find search locate lookup discover detect
check verify validate test ensure
run execute launch start invoke spawn
call invoke
start begin startup boot initialize
stop terminate kill halt abort cancel quit exit shutdown
close end finish complete
pause suspend sleep wait delay
disable off deactivate prevent suppress
enable activate allow permit
skip ignore exclude omit bypass
avoid prevent
hide exclude private
set configure specify define declare
setting option configuration config parameter flag
argument parameter arg param
folder directory dir
path location
error exception failure fail crash
throw raise emit
catch handle
package library dependency module crate
function method
field property attribute member
array list vector
dictionary dict map mapping
string text
number integer numeric
count number amount
size length
big large huge
small little tiny
fast quick speed performance
slow performance
several multiple many
every all each
single one
latest newest recent new
old older previous legacy outdated
same identical equal duplicate
different another other separate
required mandatory require need
missing absent undefined
limit maximum max restrict cap
minimum min
send transmit emit
reply response respond
request call
endpoint route
url address link
host hostname machine server
login authenticate authentication auth signin credential
password secret credential token
permission privilege access
secure safe security
ssl tls https certificate cert
env environment
variable var
app application program
binary executable
command cli
terminal console tty shell
repo repository
monorepo workspace
doc documentation
database db
memory ram
disk drive storage filesystem
save store persist write keep
copy clone duplicate
move rename migrate
replace override overwrite substitute swap
convert transform turn cast
combine merge join concatenate
split separate divide
sort order sequence
choose select pick
parallel concurrent simultaneous
async asynchronous
sync synchronous blocking
subprocess child
listener handler callback hook
retry attempt
repeat loop iterate
mock fake stub
publish release
download fetch pull
upload push
pin lock freeze
compress gzip zip
color colour
license licence
behavior behaviour
automatic auto
temporary temp tmp
info information detail
"""


@cache
def _groups() -> list[list[str]]:
    return [[*map(stem, line.split())] for line in _GROUPS.splitlines()]


def synonyms(term: str) -> list[str]:
    others = (other for group in _groups() if term in group for other in group if other != term)
    return list(dict.fromkeys(others))
