"""Compressing a short text, such as one passage, so that it can be read back alone.

A few hundred characters repeat too little of themselves to compress well, so the compressor starts
from a dictionary of words that are common in software manuals.
"""

import zlib

_RAW = -zlib.MAX_WBITS
"""No zlib header, with which every read would also compute a checksum of the whole dictionary."""
_CHECKSUM_SIZE = 4


def compress(data: bytes) -> bytes:
    compressor = zlib.compressobj(wbits=_RAW, zdict=_DICTIONARY)
    return compressor.compress(data) + compressor.flush() + _checksum(data)


def decompress(packed: bytes) -> bytes:
    """Raises `zlib.error` if it is damaged."""
    decompressor = zlib.decompressobj(_RAW, _DICTIONARY)
    data = decompressor.decompress(packed)
    if decompressor.unused_data != _checksum(data):
        raise zlib.error("its checksum is wrong")
    return data


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_SIZE)


# The commonest come last, where they are cheapest to refer to. What is stored can only be read with
# the same dictionary, so raise the version of each index that uses it with any change.
_WORDS = b"""
initialization circumstances significantly optimization instructions restrictions collections
translation modification background capabilities annotations permission optionally generating
specifically regression specification authentication dynamically resolution definitions encountered
improvements guaranteed installation constructs maintained relationships determines initialized
everything instantiated identifiers introduction precedence operating replacement conjunction
production preferred referring implementing customized components evaluated alternate accessible
displayed management incompatible combination inherited especially determined negative overriding
distinct generation password packages defining compiler literals assignment processed silently
received generates relevant reported filtering declared consistent framework implicitly concrete
building aggregate respectively registry potentially development beginning sometimes practice
corresponds abstract transactions rendering overhead accessing changing becomes appears remains
wrapper whenever efficient conditions detected located libraries completely retrieved anything
constraints necessarily convention therefore security desired situations advantage maximum location
leading suitable produces addresses derived mechanism particularly reverse foreign supplied
commands numeric iterator descriptor iterable inserted attempts registered caching slightly
starting alternative renamed metadata program backend invalid storage numbers relative matched
resolve produced sequences subject formatting shared schema requested themselves checking detailed
entirely sections starts language probably regardless implementations window warnings placed
properly platforms referenced refers difference properties wrapped deprecation compared documented
easier manually points cached installed mapped constructed compiled omitted convenience continue
script template action missing subsequent project operators dictionaries lookup according requests
combined outside prefix account greater binary cursor closed recent response providing writing
escape interpreted conversion marked disabled inheritance validation parsing purposes failure
problems tuples internally implements testing ability likely comparison ordering systems variables
immediately limited inline databases legacy having selected contained tutorial describes emitted
indicating depending connections doing performed affect entry public proxy processing indicates
block directory entries issues compatible handles nested specifies thread search handled assigned
reason fixed flags logic setup scheme together exists fully taken namespace matching meaning
earlier recommended overridden matches loader handlers engine generally creation working applies
references across range allowing allowed basic specifying invoked various patterns generic encoding
exactly deleted unique accessed creates property backwards ignored checks fixes description
represented looks later normally modified something queries manager unless loaded modules though
previously contents forms important along accepted represents approach child introduced better
never least modify updated settings times boolean decorator intended things large replaced separate
occurs adding making releases prevent positional loading environment individual adds resulting
returning written stored extra alias true bound right avoid often self complex datetime enabled
tables sent sure certain executed rows exceptions expected able style series session performance
copy left logging around representation known defines files note done three items creating handling
messages side representing original input columns further underlying help typically raises
necessary configured functionality library ensure statements correctly event local write model much
elements memory collection implemented next every arbitrary fields converted requires simple last
upon considered inside extension subclasses running sets apply examples errors accepts future
length index read changed line needs execution target currently effect parent override containing
during constructor compatibility cause actually regular callable usually control primary tests
associated passing applications mapping syntax makes applied several included end users view text
appropriate until found once cannot here second works configuration below corresponding interface
otherwise very server special related includes integer while similar path output made needed keys
calling operations however whether calls clause required named takes might explicitly features
against described defaults source format another results own generated standard including usage
through useful empty characters request implementation existing expressions present because
equivalent contains what rather details versions itself section common instances automatically
additional supports supported strings many deprecated possible defined already particular means
based options specific level still between raised via changes optional query just process context
since about parameters documentation custom cases longer get removed provided could directly
classes either always want types keyword different see multiple after within allows both there
system them provides well those single most without dictionary your information before functions
behavior attributes their uses were returned names being way returns specified above module number
created available added order following two does instead passed called time they methods database
must arguments then first each code than like given where these would some into values been same
such list was other but one objects more should example only default now any may new have also has
using when used which from not can will this are with that for and the
"""
_MARKDOWN = b"https://github.com/ |\n| --- | --- | --- |\n| `\n\n- **`\n```\n\n.\n\n```. The "
_RECORD = b" api 0.0\0 manual 0.0\0.\n\n\0\0\0 "
"""What the record of nearly every passage has between its own strings."""
_DICTIONARY = _WORDS.replace(b"\n", b" ") + _MARKDOWN + _RECORD
