"""A conversation with a mind, alone or in a world: text in, events out.

It knows no terminal. Each face gives it a function that shows an event, and deals with Ctrl-C.

>>> from thinkaloud.session.solitary import SolitarySession
>>> events = []
>>> session = SolitarySession(events.append)
>>> session.open()
>>> session.enter("Owl(hoot).\\nOwl(?who)?\\nundo")
>>> [event.name for event in events]
['answer', 'listing']
"""
