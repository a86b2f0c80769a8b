"""The sense lab: why a lemma is hard. Workers compute; pages join that with today's answers."""
