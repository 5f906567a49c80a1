"""The types of commands' replies and of views. The OpenAPI document is made from them.

At run time each is a plain dictionary, which nothing validates or filters. A later release may add
keys, and values to a field such as ``status``, so such fields are ``str`` and not ``Literal``.
``TypedDict`` comes from typing_extensions because pydantic needs that one before Python 3.12.
"""
