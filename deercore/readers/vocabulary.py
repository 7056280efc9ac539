"""The names that reports give their standard parts, in English, Chinese and the larger European languages."""

import re

LEADING_NUMBER = re.compile(
    r"^(?:第.{1,3}(?:章|节|部分)|[（(]?[一二三四五六七八九十]+[)）、.]|(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.、)\s]|\d+)\s*"
)


def bare(heading: str) -> str:
    """A heading's words alone, in lower case: no number, emoji or punctuation."""
    words = " ".join(re.findall(r"[^\W_]+", LEADING_NUMBER.sub("", heading).lower()))
    return re.sub(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])", "", words)


REFERENCES_HEADING = re.compile(
    r"(?:key |selected |main |cited |list of |data )?(?:references?|sources?|citations|bibliography)"
    r"(?: cited| list| consulted| used| (?:and )?(?:notes|references|sources|links|further reading))?"
    r"|(?:works|literature) cited|notes (?:and )?references|end ?notes|further reading|external links"
    r"|(?:主要|关键)?(?:参考(?:文献|资料|来源|链接)?|(?:资料|信息|数据|引用)?来源|引用(?:文献)?|引文)"
    r"(?:列表| sources| references)?"
    r"|參考(?:文獻|資料)|延伸阅读|外部链接|出典|referencias|fuentes|bibliograf[ií]a|références|bibliographie"
    r"|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?|einzelnachweise|referências|fontes|список литературы"
)
CONTENTS_HEADING = re.compile(
    r"(?:table of )?contents|toc|list of (?:figures|tables)|on this page|in this article|图?表?目录|目錄|目次"
    r"|índice|tabla de contenidos?|inhalt(?:sverzeichnis)?|table des matières|sommaire"
)
ASIDE_HEADING = re.compile(
    r"acknowledge?ments?|colophon|about the authors?|authors?|(?:author )?affiliations?|contributors|credits"
    r"|authors?(?: s)? (?:contributions?|information)|(?:declaration of )?(?:competing|conflicts? of) interests?"
    r"|funding (?:statement|information)|(?:data|code) availability(?: statement)?|disclaimers?|legal notices?"
    r"|copyright(?: notice)?|licen[cs]e|forward looking statements?|safe harbor(?: statement)?|contact(?: us)?"
    r"|key ?words|see also|related (?:articles|posts)|share this(?: \w+)?|footnotes|index|revision history"
    r"|session info|致谢|鸣谢|(?:免责|版权|法律|重要|分析师)声明|作者(?:简介|介绍)|关于(?:作者|我们)|联系(?:我们|方式)"
    r"|重要(?:内容)?提示|编写(?:团队|人员)|关键词|相关(?:阅读|文章)|参见|謝辞|agradecimientos|colaboradores"
    r"|danksagung|impressum|remerciements|mentions légales|aviso legal"
)
COMMON_HEADING = re.compile(
    r"abstract|(?:executive )?summary|introduction|overview|background|key (?:points|findings)|preface|foreword"
    r"|conclusions?|methods?|results|discussion|摘要|概述|概要|引言|前言|背景|简介|结论|introducción|resumen|résumé"
    rf"|einleitung|zusammenfassung|{CONTENTS_HEADING.pattern}"
)
