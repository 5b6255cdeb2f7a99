"""Find sponsor reads, and a show's repeated intro and outro. Text in, spans out.

It needs no neural model, speakers or punctuation. The evidence for a sponsor read and its reach is:

- kinds of word: "you" and sales talk, against "I", filler and the past tense;
- where the sponsor's name is said. A guest's company is named all through an episode, and a sponsor in its read alone;
- what stands at each edge: a change of speaker, a credit, an address, "back to the show";
- how much other episodes of the show repeat word for word.

Episodes whose middles are alike, as well as their ends, are copies, and get no intro or outro.
"""
