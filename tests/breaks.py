"""What the tests of plain breaks share."""

import csv

SPORTS = "football", "baseball", "basketball", "hockey"
BUNDLED = sorted(["league", "footee", *(f"{each}-break" for each in SPORTS)])


def write_orders(path):
    """A shop's export of 30 random spots, for 28 buyers. Gives each name's street and ZIP code."""
    buyers = {f"Pat Number{n}": (f"{n + 1} Oak Rd", "01970") for n in range(28)}
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        order = ["Name", "Financial Status", "Lineitem quantity", "Lineitem name"]
        shipping = (f"Shipping {each}" for each in ("Address1", "City", "Zip", "Province"))
        rows.writerow([*order, "Shipping Name", "Buyer Username", *shipping])
        for n, (name, (street, _)) in enumerate(buyers.items()):
            order = [f"#{1001 + n}", "paid", 3 if n == 4 else 1, "Series 1 Random Team Break #12"]
            rows.writerow([*order, name, f"fan{n}", street, "Salem", "1970", "MA"])
    return buyers
