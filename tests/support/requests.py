"""A well-formed request for every command, about the table T1 and the customer C1."""

_VALUES = {
    "table": "T1",
    "coup": "T1-1-1",
    "shoe": "T1-9",
    "customer": "C1",
    "guest": "G9",
    "staff": "S99",
    "dispute": "D9",
    "correction": "T1-1-1.9",
    "transfer": "cage.C1.99",
    "amount": "1.00",
    "tender": "cash",
    "reference": "slip",
    "subject": "simulated-subject",
    "serial": "pack",
    "shuffled_by": "hand",
    "full_name": "Simulated person",
    "role": "auditor",
    "post": "dealer",
    "spot": "player",
    "card": "As",
    "paid": "1.00",
    "winner": "tie",
    "hand": "banker",
    "first": "As",
    "second": "2s",
    "cards": 10,
    "reason": "Simulated reason",
    "note": "Simulated note",
    "outcome": "upheld",
    "accept": True,
    "draw": True,
    "day": "2026-03-14",
    "exceptions": ["not_counted.T1"],
    "closer": "1.00",
    "drop": "1.00",
    "counts": [{"table": "T1", "day": "2026-03-14", "closer": "1.00", "drop": "1.00"}],
    "event": 1,
    "customers": [{"full_name": "Simulated import", "birth_date": "1980-01-01"}],
    "control_total": "0",
    "marker": "M9",
    "entry": "X9",
    "listed": "X9",
    "verdict": "same",
    "people": [{"full_name": "Simulated listed person", "birth_date": "1950-01-01"}],
    "birth_date": "1950-01-01",
}


def fields_for(command):
    """Its required fields, and the customer wherever it takes one."""
    return {
        name: _VALUES[name]
        for name, field in command.model_fields.items()
        if field.is_required() or name == "customer"
    }
