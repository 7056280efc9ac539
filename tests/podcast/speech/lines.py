"""Text for the speech tests."""

LINE = "The orchard sold far more pears this autumn than anyone on the farm had dared to expect."
CHINESE_LINE = "今年秋天，果园卖出的梨比农场里任何人预想的都要多得多。"


def distinct_lines(count):
    return [f"Row {number} of the orchard gave sweeter pears than the growers had expected." for number in range(count)]
