"""Words that say nothing of a query's topic.

A query's language is unknown, so every list applies at once, and each is short. A word that means
something in another language or sense (`van`, `access`) goes only on the evidence of the others.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from ckan.text.words import fold


def _set(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())


@dataclass(frozen=True)
class _Language:
    always: frozenset[str]
    # These go always too, and show that the query is a question or a request.
    asking: frozenset[str]
    # These go when the query is in this language.
    doubtful: frozenset[str]
    # These go from a question or a request in this language.
    filler: frozenset[str]


def _language(always: str, asking: str = "", doubtful: str = "", filler: str = "") -> _Language:
    return _Language(_set(f"{always} {asking}"), _set(asking), _set(doubtful), _set(filler))


_LANGUAGES = {
    "English": _language(
        """a about an and as at be been between by each for from if in into it its of on or our some such
        than that the their them these they this those to with""",
        asking="""any are could did do does find had has have how i is looking me my please should there was
        we were what when where which who why would you your""",
        doubtful="across all also during over since",
        filler="""access am available called can contain containing contains detail detailing details get give
        include including information know like list listing located look many most mostly much named need
        provide publicly regarding related return search see show showing shows so tell tells track tracking
        tracks us want will""",
    ),
    "Italian": _language(
        """a ad agli al alla alle allo che chi con cui da dagli dai dal dalla dalle degli dei del della delle
        dello di e ed fra gli i il in la le lo nei nel nella nelle negli o per su sugli sui sul sulla sulle
        tra un una uno""",
        asking="""cerco cercando ci dammi dove esiste esistono hanno mi mostrami posso puoi qual quale quali
        quando quante quanti quanto sono trova vorrei""",
        doubtful="ai come ha si tutte tutti",
        filler="""avere cerca cosa disponibili elenco ho informazioni mostra relativi riguardanti sapere serve
        servono sto trovano trovare trovo""",
    ),
    "Spanish": _language(
        "a al con de del e el en este la las lo los o para por que se sobre su sus un una unas unos y",
        asking="""busco buscar cual cuales cuando cuantas cuantos dame donde estan muestrame necesito puedes
        puedo quiero quisiera""",
        doubtful="entre es esta hay son todas todos",
        filler="acerca como conjunto conjuntos disponibles encontrar existe existen informacion saber ver",
    ),
    "Portuguese": _language(
        "a ao aos as com da das de do dos e em na nas nos o os ou para pela pelo por que sobre um uma",
        asking="estao existem gostaria posso procuro quais qual quantas quantos quero",
        doubtful="entre ha no onde",
        filler="como conjunto encontrar existe informacoes preciso sao",
    ),
    "French": _language(
        "a au aux avec ce ces cette dans de des du en et il la le les ou par pour que qui se sur un une y",
        asking="cherche combien je moi pouvez quel quelle quelles quels sont trouver voudrais vous",
        doubtful="entre tous toutes",
        filler="""comment concernant disponibles est existe informations jeu jeux puis recherche trouve
        trouvent""",
    ),
    "German": _language(
        """auf aus bei das dem den der des die ein eine einem einen einer fur im in mit nach oder uber und vom
        von zu zum zur""",
        asking="brauche gibt ich ist mir mochte sind welche welcher wie wo zeige",
        doubtful="alle am an es um",
        filler="befinden bitte finde finden informationen kann man sich suche viele was",
    ),
    "Dutch": _language(
        "aan bij de een en het in naar te uit voor",
        asking="hoeveel ik waar welke zijn zoek",
        doubtful="door met op over van",
        filler="er hoe vind",
    ),
    "Catalan": _language("amb de del dels el els i la les per"),
    "Nordic": _language("af av i och og til fra", "finns hvilke hvor vilka", "att det er ett med om pa till"),
    "Polish": _language("dla i na o od oraz w we z ze", "gdzie jakie", "do jest po sa"),
    "Czech": _language("na o v ve z ze", "jake jsou kde", "je k pro s"),
    "Romanian": _language("cu de din in la pe pentru si", "sunt unde", filler="care"),
    "Greek": _language(
        """από για ένα η και με μια ο οι σε στα στη στην στις στο στον στους τα τη την της τις το τον του τους
        των""",
        asking="είναι θέλω ποια ποιες πού υπάρχουν",
    ),
    "Russian and Ukrainian": _language(
        "в во для до за и из і із з на о об от по про с со та у", asking="где де как какие что що які"
    ),
    "Hebrew": _language("או את ב גם כל ל לפי עבור על עם של", "איפה אני האם יש מה", "", "מחפש מחפשת מידע"),
    "Arabic": _language("إلى أو على عن في مع من و", asking="أين ما هل"),
}
FUNCTION_WORDS = frozenset[str]().union(*(language.always for language in _LANGUAGES.values()))

# Everything on a portal is data.
_DATA = _set(
    """data dataset datasets dati datos dados données daten datensatz datensätze gegevens dades dane δεδομένα
    данные дані נתונים بيانات"""
)
# What stands before the apostrophe in `dell'aria`, and after it in `London's`.
ELISIONS = _set("all c coll d dall degl dell dov gl j l m n nell qu quell quest s sull t un")
CLITICS = _set("d ll m re s t ve")
# Function words that are taken for acronyms even where the whole query is in capitals.
ACRONYMS = _set("ai it os un us who")
# Particles and filler of scripts without spaces, at which a run of characters is cut.
UNSPACED_FILLER = _set(
    """请问 請問 我想找 我想要 有没有 有沒有 有哪些 在哪里 在哪裡 关于 關於 数据集 資料集
    数据 數據 データ について 的 の 吗 嗎"""
)


def empty_words(query_words: Iterable[str]) -> set[str]:
    """Those of a query's folded words that carry no topic."""
    present = set(query_words)
    empty = present & (FUNCTION_WORDS | _DATA)
    most = max(len(present & language.always) for language in _LANGUAGES.values())
    for language in _LANGUAGES.values():
        if most and len(present & language.always) == most:
            empty |= present & language.doubtful
            if present & language.asking:
                empty |= present & language.filler
    return empty
