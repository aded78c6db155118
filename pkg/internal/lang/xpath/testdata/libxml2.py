"""Answers XPath queries with libxml2.

Reads a JSON list of {"Document", "Queries"}. For each query it writes a list of
results, one for each element of the document as the context.
"""
import json
import sys

from lxml import etree


def describe(node, places):
    if isinstance(node, str):
        return node
    if isinstance(node, tuple):  # a namespace
        return node[1]
    if node in places:
        return f"<{places[node]}>"
    return node.text or ""


def answer(query, element, places):
    result = query(element)
    if isinstance(result, list):
        return [describe(node, places) for node in result]
    if isinstance(result, float):
        return repr(result)  # JSON has no NaN
    return result


def answers(case):
    elements = list(etree.fromstring(case["Document"]).iter(etree.Element))
    places = {element: place for place, element in enumerate(elements)}
    queries = [etree.XPath(text, namespaces={"n": "urn:n"}) for text in case["Queries"]]
    return [[answer(query, element, places) for element in elements] for query in queries]


json.dump([answers(case) for case in json.load(sys.stdin)], sys.stdout)
