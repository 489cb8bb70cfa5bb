"""Colleges: those that look like professional teams, and one school under its several names."""

from __future__ import annotations

from collections.abc import Container

from rulec.cards.names import fold, words

# Schools that share a professional nickname, by that nickname.
_NAMESAKES = {
    "Bears": "Baylor, Brown, Cal, California, Central Arkansas, Mercer, Missouri State, "
    "Morgan State, Northern Colorado, Lenoir-Rhyne, Kutztown, Shaw, Miles",
    "Bengals": "Idaho State, Buffalo State",
    "Broncos": "Boise State, Western Michigan, Santa Clara, Fayetteville State",
    "Buccaneers": "Charleston Southern, East Tennessee State, ETSU",
    "Cardinals": "Louisville, Ball State, Lamar, Incarnate Word, Saginaw Valley State, Stanford",
    "Chargers": "New Haven",
    "Cowboys": "Wyoming, Oklahoma State, McNeese, McNeese State",
    "Dolphins": "Jacksonville",
    "Eagles": "Boston College, Eastern Michigan, Eastern Washington, Georgia Southern, Ashland, "
    "North Carolina Central, Morehead State, Chadron State, Carson-Newman, Southern Miss",
    "Falcons": "Air Force, Bowling Green, Bowling Green State",
    "49ers": "Charlotte, Long Beach State",
    "Jaguars": "Southern, South Alabama",
    "Lions": "Columbia, North Alabama, Southeastern Louisiana, Lindenwood, Penn State, "
    "Missouri Southern, Texas A&M-Commerce",
    "Panthers": "Pittsburgh, Pitt, Northern Iowa, Georgia State, Eastern Illinois, FIU, "
    "Florida International, Prairie View A&M, Virginia Union",
    "Raiders": "Colgate, Texas Tech",
    "Rams": "Colorado State, Fordham, Rhode Island, Shepherd, Angelo State, Winston-Salem State",
    "Redskins": "Miami (OH), Miami (Ohio)",
    "Seahawks": "Wagner",
    "Texans": "Tarleton, Tarleton State",
    "Titans": "Cal State Fullerton, Detroit",
    "Vikings": "Portland State, Augustana",
}
# Colleges a slip or two away from a professional team, or in the same town as one.
_NEIGHBOURS = (
    "Buffalo Bulls, Houston Cougars, Miami Hurricanes, Miami RedHawks, Miami (OH) RedHawks, "
    "Miami (FL) Hurricanes, Miami (OH), Miami (FL), Miami (Ohio), Cincinnati Bearcats, "
    "Arizona Wildcats, Washington Huskies, Tennessee Volunteers, Tennessee Vols, "
    "Minnesota Golden Gophers, Minnesota Gophers, San Diego Toreros, San Francisco Dons, "
    "Stanford Cardinal, Boston Terriers, Akron Zips, Dayton Flyers, Toledo Rockets, "
    "Denver Pioneers, Chicago Maroons, Milwaukee Panthers, Tampa Spartans, "
    "Texas, Brown, Pitt, Cal, VMI, Boston College"
)

LOOKALIKES = frozenset(
    [fold(name) for name in _NEIGHBOURS.split(",")]
    + [fold(f"{school} {n}") for n, schools in _NAMESAKES.items() for school in schools.split(",")]
)
SHARED_NICKNAMES = frozenset(map(fold, _NAMESAKES))
# Words that go on with a school's name, or begin a nickname such as Red Raiders.
SCHOOL_WORDS = frozenset(
    {"state", "st", "tech", "am", "at", "college", "university", "u"}
    | {"baptist", "christian", "duluth", "martin", "chattanooga", "western", "lee", "mercy"}
)
NICKNAME_WORDS = frozenset({"golden", "red", "blue", "black", "purple", "nittany", "mountain"})
# Places that name a well-known college as well as a professional team.
COLLEGE_TOWNS = frozenset(
    {"arizona", "buffalo", "cincinnati", "houston", "miami", "minnesota", "pittsburgh"}
    | {"tennessee", "washington", "carolina", "sandiego", "boston"}
)

_FILLER = frozenset({"the", "of", "university", "univ", "college", "col", "u"})
_OTHER_SCHOOLS = frozenset({"southern", "central", "valley", "atlantic", "wesleyan"})
_SAME_SCHOOL = {
    "olemiss": "mississippi",
    "cal": "california",
    "pitt": "pittsburgh",
    "miamifl": "miami",
    "miamioh": "miamiohio",
    "miamiredhawks": "miamiohio",
    "northcarolinastate": "ncstate",
    "southernmiss": "southernmississippi",
    "southerncalifornia": "usc",
    "brighamyoung": "byu",
    "centralflorida": "ucf",
    "louisianastate": "lsu",
    "texaschristian": "tcu",
    "southernmethodist": "smu",
    "alabamabirmingham": "uab",
    "utep": "texaselpaso",
    "utsa": "texassanantonio",
    "ulm": "louisianamonroe",
    "louisianaragin": "louisianalafayette",
    "umass": "massachusetts",
    "umassamherst": "massachusetts",
    "uconn": "connecticut",
    "usf": "southflorida",
    "unc": "northcarolina",
    "fiu": "floridainternational",
    "floridaint": "floridainternational",
    "grambling": "gramblingstate",
}


def school_key(name: str) -> str:
    """One spelling for a school, as a players table names it: with no nickname."""
    return _key(_school_words(name))


def school_on_card(team: str, schools: Container[str]) -> str:
    """The longest of `schools` that the card's team begins with, so never Texas for Texas Tech."""
    printed = _school_words(team)
    for length in range(len(printed), 0, -1):
        if (key := _key(printed[:length])) in schools:
            goes_on = set(printed[length : length + 1]) & (SCHOOL_WORDS | _OTHER_SCHOOLS)
            return "" if goes_on else key
    return ""


def _school_words(name: str) -> list[str]:
    kept = [word for word in words(name) if word not in _FILLER]
    return ["state" if word == "st" and index else word for index, word in enumerate(kept)]


def _key(school_words: list[str]) -> str:
    key = "".join(school_words)
    return _SAME_SCHOOL.get(key, key)
