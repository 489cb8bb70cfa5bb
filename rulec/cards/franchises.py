"""Professional teams through the years, and the codes and short names that stand for them."""

from __future__ import annotations

from attrs import frozen

NOW = 9999


@frozen
class Club:
    """A team under one name. `franchise` is its nickname today, or empty if it folded.

    This is football history, used to tell players apart. Who receives a card is for the rules.
    """

    place: str
    nickname: str
    first: int
    last: int
    franchise: str
    codes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.place} {self.nickname}"


# Place, nickname, seasons, franchise if renamed, codes. Today's teams come first.
_HISTORY = """
Arizona,Cardinals,1994-,,ARI ARZ AZ CRD
Atlanta,Falcons,1966-,,ATL
Baltimore,Ravens,1996-,,BAL BLT RAV
Buffalo,Bills,1960-,,BUF BUFF
Carolina,Panthers,1995-,,CAR
Chicago,Bears,1922-,,CHI
Cincinnati,Bengals,1968-,,CIN CINCY
Cleveland,Browns,1946-,,CLE CLV
Dallas,Cowboys,1960-,,DAL
Denver,Broncos,1960-,,DEN
Detroit,Lions,1934-,,DET
Green Bay,Packers,1921-,,GB GNB GBP
Houston,Texans,2002-,,HOU HST HTX
Indianapolis,Colts,1984-,,IND INDY CLT
Jacksonville,Jaguars,1995-,,JAX JAC
Kansas City,Chiefs,1963-,,KC KAN KCC
Las Vegas,Raiders,2020-,,LV LVR VEGAS
Los Angeles,Chargers,2017-,,LAC LA
Los Angeles,Rams,2016-,,LAR LA RAM
Miami,Dolphins,1966-,,MIA
Minnesota,Vikings,1961-,,MIN MINN
New England,Patriots,1971-,,NE NWE NEP
New Orleans,Saints,1967-,,NO NOR NOS NOLA
New York,Giants,1925-,,NYG NY
New York,Jets,1963-,,NYJ NY
Philadelphia,Eagles,1933-,,PHI PHILLY PHILA
Pittsburgh,Steelers,1940-,,PIT
San Francisco,49ers,1946-,,SF SFO
Seattle,Seahawks,1976-,,SEA
Tampa Bay,Buccaneers,1976-,,TB TAM TBB TAMPA
Tennessee,Titans,1999-,,TEN OTI
Washington,Commanders,2022-,,WAS WSH
Baltimore,Colts,1953-1983,,BAL
Boston,Patriots,1960-1970,,BOS
Boston,Redskins,1933-1936,Commanders,
Chicago,Cardinals,1920-1959,,
Cleveland,Rams,1937-1945,,
Dallas,Texans,1960-1962,Chiefs,DTX
Decatur,Staleys,1920-1920,Bears,
Houston,Oilers,1960-1996,Titans,HOU
Los Angeles,Raiders,1982-1994,,RAI LA
Los Angeles,Rams,1946-1994,,LAR LA RAM
New York,Titans,1960-1962,Jets,NYT
Oakland,Raiders,1960-2019,,OAK
Phoenix,Cardinals,1988-1993,,PHO PHX
Portsmouth,Spartans,1930-1933,Lions,
San Diego,Chargers,1961-2016,,SD SDG SDC
St. Louis,Cardinals,1960-1987,,STL
St. Louis,Rams,1995-2015,,STL
Tennessee,Oilers,1997-1998,Titans,TEN
Washington,Football Team,2020-2021,Commanders,WFT WAS WSH
Washington,Redskins,1937-2019,Commanders,WAS WSH
"""

_FOLDED = """
Akron: Indians, Pros; Boston: Braves, Bulldogs, Yanks; Brooklyn: Dodgers, Lions, Tigers;
Buffalo: All-Americans, Bisons, Rangers; Canton: Bulldogs;
Chicago: Hornets, Rockets, Staleys, Tigers;
Cincinnati: Celts, Reds; Cleveland: Bulldogs, Indians, Tigers; Columbus: Panhandles, Tigers;
Dayton: Triangles; Detroit: Heralds, Panthers, Wolverines; Duluth: Eskimos, Kelleys;
Evansville: Crimson Giants; Frankford: Yellow Jackets; Hammond: Pros; Hartford: Blues;
Kansas City: Blues, Cowboys; Kenosha: Maroons; Los Angeles: Buccaneers, Dons;
Louisville: Brecks, Colonels; Miami: Seahawks; Milwaukee: Badgers; Muncie: Flyers;
Minneapolis: Marines, Red Jackets; New York: Bulldogs, Yankees, Yanks; Newark: Tornadoes;
Oorang: Indians; Orange: Tornadoes; Phil-Pitt: Steagles; Pittsburgh: Pirates; Pottsville: Maroons;
Providence: Steam Roller; Racine: Cardinals, Legion; Rochester: Jeffersons; St. Louis: Gunners;
Rock Island: Independents; Staten Island: Stapletons; Toledo: Maroons; Tonawanda: Kardex;
Washington: Senators
"""

SHORT_NAMES = {
    "niners": "49ers",
    "9ers": "49ers",
    "fortyniners": "49ers",
    "bucs": "Buccaneers",
    "pats": "Patriots",
    "jags": "Jaguars",
    "fins": "Dolphins",
    "vikes": "Vikings",
    "bolts": "Chargers",
    "cards": "Cardinals",
    "skins": "Redskins",
}

# nflverse writes `LA` for both of these teams. Their overall picks tell them apart; the numbers
# are from nflverse's table of draft picks (CC BY 4.0), which begins in 1980.
_PICKS_CODED_LA = {
    "St. Louis Cardinals": {
        1980: (6, 33, 60, 81, 89, 142, 171, 198, 211, 225, 255, 282, 309),
        1981: (5, 33, 61, 88, 116, 143, 171, 198, 226, 253, 263, 281, 309),
        1982: (16, 38, 65, 73, 90, 119, 125, 150, 178, 205, 232, 259, 290, 317),
        1983: (17, 44, 71, 96, 103, 130, 157, 184, 211, 242, 269, 296, 323),
        1984: (17, 45, 80, 101, 129, 136, 157, 185, 201, 213, 241, 269, 296, 325),
        1985: (18, 51, 72, 104, 116, 131, 158, 212, 244, 271, 298, 325),
        1986: (5, 32, 59, 89, 116, 170, 201, 227, 254, 255, 281, 312),
        1987: (6, 34, 62, 70, 90, 118, 126, 127, 146, 174, 195, 201, 229, 257, 285),
    },
    "Los Angeles Rams": {
        1980: (17, 50, 58, 70, 82, 154, 176, 192, 220, 248, 276, 304, 332),
        1981: (9, 43, 63, 66, 104, 158, 175, 190, 216, 242, 269, 296, 328),
        1982: (14, 67, 88, 117, 118, 145, 181, 202, 207, 229, 256, 285, 312),
        1983: (2, 32, 36, 87, 97, 111, 134, 144, 171, 200, 227, 282, 311),
        1984: (133, 188, 215, 242, 253, 274, 293, 301, 309, 328),
        1985: (21, 50, 77, 113, 161, 162, 189, 218, 245, 274, 285, 301),
        1986: (23, 50, 71, 144, 160, 195, 216, 243, 273, 300, 327),
        1987: (47, 74, 91, 108, 136, 166, 213, 240, 272, 326, 332),
    },
}


def _club(line: str) -> Club:
    place, nickname, seasons, franchise, codes = line.split(",")
    first, last = seasons.split("-")
    return Club(
        place, nickname, int(first), int(last or NOW), franchise or nickname, tuple(codes.split())
    )


CLUBS = tuple(map(_club, _HISTORY.strip().splitlines()))
FOLDED_CLUBS = tuple(
    Club(place.strip(), nickname.strip(), 1920, 1952, "")
    for place, nicknames in (town.split(":") for town in _FOLDED.split(";"))
    for nickname in nicknames.split(",")
)


def clubs_coded(code: str, year: int | None, pick: int | None = None) -> list[Club]:
    """What a players table may mean by `code` in `year`: one club, unless it cannot be told.

    Such tables give a franchise its code of today in every year, so `LV` in 1987 is the Los
    Angeles Raiders. A code that two franchises have held means the one that held it then.
    """
    code = code.upper()
    coded = [club for club in CLUBS if code in club.codes]
    if year is None:
        return coded
    playing = [club for club in CLUBS if club.first <= year <= club.last]
    if code == "LA":
        names = [name for name, picks in _PICKS_CODED_LA.items() if pick in picks.get(year, ())]
        names = names or [*_PICKS_CODED_LA, "St. Louis Rams"]
        found = [club for club in playing if club.name in names]
    else:
        found = [club for club in playing if club in coded]
        franchises = {club.franchise for club in coded}
        if not found and len(franchises) == 1:
            found = [club for club in playing if club.franchise in franchises]
    # The Oakland Raiders' years surround those in Los Angeles.
    if any(club.name == "Los Angeles Raiders" for club in found):
        return [club for club in found if club.place != "Oakland"]
    return found
