"""A small report with every kind of matter in it, and shorthands for making its deck."""

from deercore.readers.read import read_data
from slides.make import make_deck
from slides.outline_file import read_outline

FERRIES = """# Island Ferries: the year in review and the road to an electric fleet

## Summary

Island Ferries carried more passengers in 2024 than in any earlier year. Electric boats now cost less to run than
diesel boats on every short route. Winter storms remain the largest threat to a reliable timetable.

## Demand

| Year | Passengers |
|---|---|
| 2020 | 1.2 million |
| 2021 | 1.9 million |
| 2022 | 2.6 million |
| 2023 | 3.1 million |
| 2024 | 3.4 million |

Commuters drive most of the growth in demand on weekday mornings [1]. Weekend visitors stay longer on the islands,
which has lifted the takings of harbour shops, hotels and bicycle hire firms along the whole northern coast.
Freight demand has stayed flat since the bridge opened. School traffic fills the first boat of each day.

## Routes

| Route | Revenue (€) |
|---|---|
| Skarvik | 2,400,000 |
| Holm | 7,100,000 |
| Lundey | 900,000 |
| Vestra | 4,600,000 |
| Total | 15,000,000 |

## Customers

About 62% of passengers buy their tickets on a phone [2]. The average fare was €4.40. Season tickets bring in
€3.2 million a year from island residents.

## Fleet choices

### Advantages

- Electric motors need far less maintenance than diesel engines.
- Quiet boats are welcome in harbours that lie close to homes.

### Drawbacks

- Batteries lose a part of their range in freezing weather.
- Charging takes longer than the turnaround that the timetable allows.

## Milestones

- 2019: The first hybrid boat entered service on the Holm route.
- 2022: Shore chargers opened at three harbours.
- 2026: The last diesel boat leaves the fleet.

## Operations

- **Crews**: Every boat sails with a master and two deckhands.
- **Repairs**: Hulls are inspected in dry dock each spring.
- **Safety**: Lifeboat drills take place on the first Monday of the month.

> A ferry is a bridge that has to be rebuilt every single morning. — Inga Holt

## Pricing model

The fare for a crossing grows with its distance:

$$f = b + r d$$

## Booking interface

Partners reserve seats with a single call to the booking service:

```python
trip = ferries.find("Holm")
seat = trip.reserve(adults=2)
print(seat.code)
```

## References

[1] Harbour census: https://example.org/census

[2] Ticket survey: https://example.org/survey
"""


def report_of(markdown):
    return read_data(markdown.encode(), "report.md", min_words=1).report


async def deck_of(run, markdown=FERRIES):
    try:
        await make_deck(run, report_of(markdown))
    finally:
        await run.resources.aclose()
    return read_outline(run.folder.path / "outline.json")


def of_kind(outline, kind):
    return [slide for slide in outline.slides if slide.kind == kind]


def table(header, *rows):
    return "\n".join(f"| {row} |" for row in [header, " | ".join("---" for _ in header.split("|")), *rows])
