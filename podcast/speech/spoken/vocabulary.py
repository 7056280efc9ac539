"""Currencies, scales, units and symbols, with their words in English and in Chinese."""

from typing import NamedTuple


class Words(NamedTuple):
    singular: str
    plural: str
    chinese: str


def _table(rows: str) -> dict[str, Words]:
    """Rows of `written forms | singular[/plural] | Chinese`, parted by semicolons or line ends."""
    table = {}
    for row in filter(str.strip, rows.replace(";", "\n").splitlines()):
        written, english, chinese = map(str.strip, row.split("|"))
        singular, _, plural = english.partition("/")
        table.update(dict.fromkeys(written.split(), Words(singular, plural or f"{singular}s", chinese)))
    return table


CURRENCIES = _table("""
    $ | dollar | 美元; US$ USD | US dollar | 美元; € EUR | euro | 欧元; £ GBP | pound | 英镑
    ¥ JP¥ JPY | yen/yen | 日元; CN¥ CNY RMB | yuan/yuan | 元; ₹ INR | rupee | 卢比; ₩ KRW | won/won | 韩元
    HK$ HKD | Hong Kong dollar | 港元; A$ AU$ AUD | Australian dollar | 澳元; C$ CA$ CAD | Canadian dollar | 加元
    S$ SGD | Singapore dollar | 新加坡元; NZ$ NZD | New Zealand dollar | 新西兰元; NT$ TWD | Taiwan dollar | 新台币
    R$ BRL | real/reais | 雷亚尔; CHF | Swiss franc | 瑞士法郎; ₽ RUB | ruble | 卢布; ₿ BTC | bitcoin/bitcoin | 比特币
""")

SCALES = _table("""
    k K thousand Thousand | thousand | 千; M mn Mn MM mln million Million | million | 百万
    B bn Bn BN bln billion Billion | billion | 十亿; T tn Tn trn trillion Trillion | trillion | 万亿
""")
# Scales only after a currency: 5m alone is a length.
MONEY_SCALES = {"m": "M", "mm": "M", "b": "B", "t": "T"}

UNITS = _table("""
    % | percent/percent | 百分之; ‰ | per mille/per mille | 千分之; x X × | times/times | 倍; ¢ | cent | 美分
    pp ppt | percentage point | 个百分点; bp | basis point | 个基点; pt pts | point | 点
    ppm | part per million/parts per million | PPM; ppb | part per billion/parts per billion | PPB
    nm | nanometer | 纳米; μm | micrometer | 微米; mm | millimeter | 毫米; cm | centimeter | 厘米; m | meter | 米
    km | kilometer | 公里; ft | foot/feet | 英尺; mi | mile | 英里; ha | hectare | 公顷
    cm^2 cm2 | square centimeter | 平方厘米; m^2 m2 sqm | square meter | 平方米; km^2 km2 | square kilometer | 平方公里
    ft^2 sqft | square foot/square feet | 平方英尺; cm^3 | cubic centimeter | 立方厘米; m^3 m3 | cubic meter | 立方米
    μg mcg | microgram | 微克; mg | milligram | 毫克; g | gram | 克; kg | kilogram | 千克; t | tonne | 吨
    Mt | megatonne | 百万吨; Gt | gigatonne | 十亿吨; lb lbs | pound | 磅; oz | ounce | 盎司
    ml mL | milliliter | 毫升; dL | deciliter | 分升; L | liter | 升; bbl | barrel | 桶; mmol | millimole | 毫摩尔
    ns | nanosecond | 纳秒; μs | microsecond | 微秒; ms | millisecond | 毫秒; s sec secs | second | 秒
    min mins | minute | 分钟; h hr hrs | hour | 小时; wk wks | week | 周; mo | month | 月; yr yrs | year | 年
    mph | mile per hour/miles per hour | 英里每小时; kph | kilometer per hour/kilometers per hour | 公里每小时
    Hz | hertz/hertz | 赫兹; kHz | kilohertz/kilohertz | 千赫; MHz | megahertz/megahertz | 兆赫
    GHz | gigahertz/gigahertz | 吉赫; dB | decibel | 分贝; fps | frame per second/frames per second | 帧每秒
    kB KB KiB | kilobyte | KB; MB MiB | megabyte | MB; GB GiB | gigabyte | GB; TB TiB | terabyte | TB
    PB | petabyte | PB; px | pixel | 像素; req | request | 次请求; tok | token | 个token
    kbps Kbps | kilobit per second/kilobits per second | 千比特每秒
    Mbps | megabit per second/megabits per second | 兆比特每秒
    Gbps | gigabit per second/gigabits per second | 吉比特每秒
    W | watt | 瓦; kW | kilowatt | 千瓦; MW | megawatt | 兆瓦; GW | gigawatt | 吉瓦; TW | terawatt | 太瓦
    Wh | watt hour | 瓦时; kWh | kilowatt hour | 千瓦时; MWh | megawatt hour | 兆瓦时; GWh | gigawatt hour | 吉瓦时
    TWh | terawatt hour | 太瓦时; V | volt | 伏; kV | kilovolt | 千伏; mAh | milliamp hour | 毫安时
    kcal | kilocalorie | 千卡; kJ | kilojoule | 千焦; kPa | kilopascal | 千帕; MPa | megapascal | 兆帕
    ° | degree | 度; °C | degree Celsius/degrees Celsius | 摄氏度; °F | degree Fahrenheit/degrees Fahrenheit | 华氏度
""")

# Words that follow a slash to make a rate.
RATE_WORDS = _table("""
    second | second | 秒; minute | minute | 分钟; hour | hour | 小时; d day | day | 天; week | week | 周
    month | month | 月; quarter | quarter | 季度; y year | year | 年; person capita | person | 人; user | user | 用户
    share | share | 股; unit | unit | 件; ton tonne | ton | 吨; barrel | barrel | 桶; l | liter | 升
""")

# English, then Chinese.
SYMBOLS = {
    "&": ("and", "和"), "@": ("at", "艾特"), "+": ("plus", "加"), "=": ("equals", "等于"), "×": ("times", "乘"),
    "÷": ("divided by", "除以"), "±": ("plus or minus", "正负"), "+/-": ("plus or minus", "正负"),
    "<": ("less than", "小于"), ">": ("more than", "大于"), "≤": ("at most", "不超过"), "<=": ("at most", "不超过"),
    "≥": ("at least", "不低于"), ">=": ("at least", "不低于"), "≠": ("is not", "不等于"), "!=": ("is not", "不等于"),
    "≈": ("about", "约"), "~": ("about", "约"), "→": ("to", "到"), "->": ("to", "到"), "⇒": ("gives", "得到"),
    "=>": ("gives", "得到"), "↑": ("up", "上升"), "↓": ("down", "下降"), "∞": ("infinity", "无穷大"),
    "√": ("the square root of", "根号"), "%": ("percent", "百分比"), "°": ("degrees", "度"), "§": ("section", "条款"),
    "©": ("copyright", "版权"), "α": ("alpha", "阿尔法"), "β": ("beta", "贝塔"), "γ": ("gamma", "伽马"),
    "δ": ("delta", "德尔塔"), "Δ": ("delta", "德尔塔"), "ε": ("epsilon", "艾普西隆"), "θ": ("theta", "西塔"),
    "λ": ("lambda", "兰姆达"), "μ": ("mu", "缪"), "π": ("pi", "派"), "σ": ("sigma", "西格玛"), "ω": ("omega", "欧米伽"),
}  # fmt: skip
