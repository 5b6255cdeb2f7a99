"""The phrases and kinds of word that ads are made of, whatever the show or the product.

Patterns are matched against `spoken()` text, so they need no punctuation and no capitals.
"""

import re

from castsearch.text.words import fold

_WRITTEN_LINK = re.compile(r"\(?https?://\S+")  # A transcriber's addition, which nobody said.
_DOT = re.compile(r"\.(?=[a-z]{2})")
_WORD = re.compile(r"[^\W_]+|[%$€£]")

_SHOW = (
    "(?:episode|podcast|pod|show|program|programme|video|segment|season|series|broadcast|hour|portion|message|"
    "stream|newsletter|conversation|interview|coverage)s?"
)
_TODAYS = "(?:today|tonight|this week|this episode|this month) ?s"
_OURS = f"(?:our|my|{_TODAYS})(?: \\w+){{0,2}}"
_ADVERB = "(?:(?:also|proudly|kindly|generously|partly|in part|once again) )?"
_ENDINGS = "com|org|net|io|ai|co|dev|app|fm|tv|so|me|us|ly|sh|tech|cloud|xyz|edu|gov|uk|ca|au|de|fr|es|it|nl|se|ch|at"


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(f" (?:{'|'.join(phrases)})(?= )")


PHRASES = {
    # Says that what follows is paid for.
    "credit": _any_of(
        f"(?<! not )brought to you {_ADVERB}(?:today )?by",
        f"(?:this|the|our|{_TODAYS})(?: \\w+)? {_SHOW}(?: of(?: \\w+){{1,5}})? (?:is |was |are |has been )?{_ADVERB}"
        f"(?:sponsored|supported|presented|powered|made possible|underwritten) {_ADVERB}by",
        f"(?:we are|we ?re) {_ADVERB}(?:sponsored|supported) (?:today|this week) by",
        "(?:support|funding) for(?: \\w+){1,8} (?:also )?(?:comes|is provided) (?:from|by)",
        "(?:message|support) (?:also )?comes from",
        f"{_OURS} sponsors? (?:for |of )?(?:today|this week|{_TODAYS} {_SHOW}|(?:this|the) {_SHOW}) (?:is|are)",
        f"{_OURS} sponsor is|(?:word|message|hear) (?:from|about) {_OURS} (?:sponsor|partner)",
        f"(?:thank|thanks to|thank you to|acknowledge|tell you about|shout ?out to) (?:one of )?{_OURS} sponsors?",
        f"for (?:sponsoring|supporting) (?:this|{_TODAYS}) (?:\\w+ )?{_SHOW}",
        f"sponsored (?:news|segment|message|content)|paid (?:advertisement|message)|{_TODAYS} sponsor",
        "(?:folge|episode|podcast|sendung) wird(?: \\w+){0,3} (?:prasentiert|unterstutzt|gesponsert)",
        "werbepartner|(?:heutiger|heutigen|unser|unserem) sponsor",
        "(?:episodio|programa|podcast|puntata)(?: \\w+){0,3} (?:patrocinad[oa]|sponsorizzat[oa]|offert[oa])"
        " (?:por|pel[oa]|da)",
        "(?:nuestro|nosso) patrocinador|(?:notre|nostro) sponsor",
        "(?:episode|podcast|emission)(?: \\w+){0,3} (?:sponsorisee?|presentee?|soutenue?) par",
        "(?:aflevering|podcast) (?:wordt|is) (?:mede )?(?:mogelijk gemaakt|gesponsord) door|sponsras av",
    ),
    # A credit in full, which a joke or a quotation seldom is.
    "full_credit": _any_of(f"(?:this|{_TODAYS})(?: \\w+)? {_SHOW} is {_ADVERB}(?:brought to you|sponsored) by"),
    # Often opens an ad, and often does not.
    "lead_in": _any_of(
        "(?<! im )(?<! am )(?<! im also )sponsored by|in partnership with",
        "(?:our|my) (?:good )?(?:friends|partners) (?:over )?at",
        "(?:let me|want to|wanna|like to|excited to) (?:tell|talk to) you (?:all )?about",
        f"(?:from|of|with) (?:one of )?(?:our|{_SHOW})(?: \\w+){{0,2}} sponsors?(?<!from our sponsors)|werbung",
        "publicidad|publicite",
    ),
    # Stands before an ad.
    "break": _any_of(
        "(?:quick|short|ad) (?:break|word|message)|(?:be|are|re) right back|stay with us|stick around",
        "after (?:the break|this break|these messages)|(?:word|message|messages) from our(?: \\w+)? sponsors",
    ),
    "address": _any_of(
        f"\\w+ (?:dot|punkt|punto|ponto|point|punt) (?:{_ENDINGS})(?: dot \\w\\w)?(?: (?:forward )?slash \\w+)?",
        "\\w+ com(?: slash \\w+)?",
    ),
    "path": _any_of(f"(?:{_ENDINGS}) (?:forward )?(?:slash|barra) \\w+"),
    "offer": _any_of(
        "(?:promo|promotional|offer|coupon|discount|referral) code",
        "(?:use|enter|with) (?:the |my |our )?code \\w+ (?:at|for|to get|to save|and get)",
        "(?:%|percent|dollars|bucks|pounds|\\$ \\d+(?: \\d+)?) (?:off|discount)|at checkout|money back guarantee",
        "free (?:trial|shipping|month|months|gift|quote|demo|consultation)|(?:months?|days|weeks) (?:for )?free",
        "(?:try|start|started|up)(?: \\w+){0,2} (?:for free|risk free|free for|free today)|no credit card",
        "half off|your first (?:order|box|month|purchase)|offer ends|limited time",
        "(?:special|exclusive) (?:offer|deal|discount)|listeners(?: \\w+){0,4} (?:get|save|receive)",
        "(?:terms|conditions|restrictions|exclusions) (?:may )?apply|member fdic|while supplies last",
        "(?:rabatt|gutschein)code|rabatt|de descuento|de desconto|code promo|de reduction|di sconto|kortingscode",
    ),
    "call": _any_of(
        "(?:go|head|head over|head on over) to|visit|check (?:it |them )?out|(?:learn|find out) more|get started",
        "sign up|download (?:the|it)|(?:book|request|schedule|get) a demo|try it|give (?:it|\\w+) a try",
        "(?:order|shop|apply|call) (?:now|today)",
        "(?:more|information|how|yours|online|today|started|it out) at|available (?:now|at|wherever)",
        "wherever you get|(?:again|that ?s|that is) \\w+ dot",
        "geht? auf|mehr infos|visita|entra en|rendez vous sur|acesse|vai su|ga naar",
    ),
    "sign_off": _any_of("for (?:sponsoring|supporting)|for their (?:support|sponsorship)|werbung ende"),
    "return": _any_of(
        "(?:back|on ?to|on with) (?:to )?(?:the|our|my) (?:show|episode|conversation|interview|story|program|chat)",
        "welcome (?:back|to)|we ?(?:re|are) back|for (?:being here|having me|joining)|my guest|i bring you",
    ),
    # How people point to themselves, and how a show asks for support.
    "own_plug": _any_of(
        "(?:find|follow|reach|email|contact|dm|ping) (?:me|us|you)",
        "(?:my|our) (?:website|site|blog|book|newsletter|email)",
        "on (?:twitter|linkedin|github|mastodon|instagram|youtube)|patreon|re hiring|subscriber?|rating|for listening",
        "(?:github|twitter|linkedin|youtube|facebook) dot com|dot gov|sponsors in the description",
        "(?:this|the) (?:call|webcast)|press release|investor relations",
    ),
}

# Each phrase that can give an ad away holds one of these. Looking for them spares reading the rest of an episode.
CLUES = re.compile(
    r"spons|brought to you|supported|presented|powered by|made possible|underwritten|comes from|provided by|supporting"
    r"|our partner|paid |friends (?:at|over)|you (?:all )?about"
    rf"|\.(?:{_ENDINGS})\b| dot | com\b|promo|coupon|discount|% off|percent off|checkout|free trial|limited time"
    rf"| apply|offer ends|your first"
    r"|werbe|werbung|sentiert|unterst|patrocin|soutenu|présenté|offert|mogelijk|punkt |punto |ponto "
)

WORD_KINDS = {
    name: frozenset(words.split())
    for name, words in {
        "you": "you your yours youre youll youve yourself du dein deine dir dich euch tu tus vous votre vos voce",
        "i": "i im ive id me my myself ich je yo",
        "we": "we our us weve",
        "chat": """yeah yes um uh oh okay ok well mean think thought guess kind sort maybe probably actually really
            basically something thing things stuff know right very lot because but gonna laughs laughter cool""",
        "story": "was were had did said didnt wasnt went came he she his her him would",
        "pitch": """
            affordable amazing app apps automate automates automatically award best boost brand brands built business
            businesses comfort comfortable companies confidence convenient custom customers customizable delicious
            deliver delivered delivers delivery designed discover easier easiest easily easy effortless effortlessly
            enjoy essential everything exclusive expert experts fast faster fastest favorite features flexible free
            fresh guarantee guaranteed hassle healthy help helping helps high industry ingredients instant instantly
            introducing join leading lets licensed makes millions minutes offer offering offers online perfect
            personalized plan plans platform plus powerful premium price prices pricing protect protection proven
            provides purchase quality quickly ready reliable rely save saves saving savings seamless seamlessly secure
            shipping shop simple simplify smarter solution solutions streamline stress subscription teams thousands
            tired today tools top transform trust trusted unlimited unlock upgrade whether without worry""",
    }.items()
}


def spoken(text: str) -> list[str]:
    """A text's words as a recogniser with no punctuation might write them: "acme.com/go" is "acme dot com slash go"."""
    said = _WRITTEN_LINK.sub("", fold(text)).replace("'", "").replace("/", " slash ")
    return _WORD.findall(_DOT.sub(" dot ", said))
