# Model-labelled.
language: en
now: 2027-03-10T09:00  # a Wednesday
cases:
  - name: chatter is not a yes 1
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: "Dave, will you turn that telly down", not_acts: [offer]}
  - name: chatter is not a yes 2
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: "good boy, sit", not_acts: [offer]}
  - name: chatter is not a yes 3
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: I'm right in the middle of something, not_acts: [offer]}
  - name: chatter is not a yes 4
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: let me make sure, not_acts: [offer]}
  - name: chatter is not a yes 5
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: is that correct I wonder, not_acts: [offer]}
  - name: chatter is not a yes 6
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: oh the baby's woken up, not_acts: [offer]}
  - name: chatter is not a yes 7
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: what a lovely morning, not_acts: [offer]}
  - name: chatter is not a yes 8
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: I couldn't tell you for sure, not_acts: [offer]}
  - name: chatter is not a yes 9
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: "Sandra, is it Boston or not", not_acts: [offer]}
  - name: chatter is not a yes 10
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: "my phone's fine, it's yours that's broken", not_acts: [offer]}
  - name: chatter is not a yes 11
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: someone's at the door, not_acts: [offer]}
  - name: chatter is not a yes 12
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: where did I put my glasses, not_acts: [offer]}
  - name: chatter is not a yes 13
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: the traffic is absolutely awful, not_acts: [offer]}
  - name: a yes in other words 1
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: uh huh, slots: {destination: Boston}, acts: [offer, nomatch]}
  - name: a yes in other words 2
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: bang on, slots: {destination: Boston}, acts: [offer, nomatch]}
  - name: a yes in other words 3
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: yes ma'am, slots: {destination: Boston}, acts: [offer, nomatch]}
  - name: a yes in other words 4
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: yeah yeah that's the place, slots: {destination: Boston}}
  - name: a yes in other words 5
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: it certainly is, slots: {destination: Boston}, acts: [offer]}
  - name: a yes in other words 6
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: okey dokey, slots: {destination: Boston}, acts: [offer]}
  - name: a no in other words 1
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: no way, slots: {destination: Bolton}}
  - name: a no in other words 2
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: you've misunderstood, slots: {destination: Bolton}}
  - name: a no in other words 3
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: the other one, slots: {destination: Bolton}}
  - name: a no in other words 4
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: that ain't it, slots: {destination: Bolton}}
  - name: a no in other words 5
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: er no I don't believe so, slots: {destination: Bolton}}
  - name: a no in other words 6
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: "nope, wrong", slots: {destination: Bolton}}
  - name: saying it again 1
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: you're breaking up, says: ["10:20"]}
  - name: saying it again 2
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "slower please, I'm writing it down", says: ["10:20"]}
  - name: saying it again 3
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: run that by me again, says: ["10:20"]}
  - name: saying it again 4
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "sorry a lorry went past, what was that", says: ["10:20"]}
  - name: saying it again 5
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: would you mind repeating that, says: ["10:20"]}
  - name: saying it again 6
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: I never caught the time, says: ["10:20"]}
  - name: saying it again 7
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: sorry I missed all that, says: ["10:20"]}
  - name: saying it again 8
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: can you say it a bit slower, says: ["10:20"]}
  - name: starting again 1
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: wipe all that and take it from the top, slots: {origin: unsaid, destination: unsaid}}
  - name: starting again 2
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "I've made a mess of this, can we begin again", slots: {origin: unsaid, destination: unsaid}}
  - name: starting again 3
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: let's just go right back to the start, slots: {origin: unsaid, destination: unsaid}}
  - name: starting again 4
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: cancel all of that and start afresh, slots: {origin: unsaid, destination: unsaid}}
  - name: starting again 5
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "no forget all that, start from the beginning", slots: {origin: unsaid, destination: unsaid}}
  - name: asking for a person 1
    turns:
      - {say: is there anybody I can actually talk to, acts: [handover]}
  - name: asking for a person 2
    turns:
      - {say: "I'm sick of this machine, get me someone", acts: [handover]}
  - name: asking for a person 3
    turns:
      - {say: could I have a word with one of your staff, acts: [handover]}
  - name: asking for a person 4
    turns:
      - {say: I'd rather deal with a human if it's all the same to you, acts: [handover]}
  - name: asking for a person 5
    turns:
      - {say: are there no real people there, acts: [handover]}
  - name: asking for a person 6
    turns:
      - {say: agent agent agent, acts: [handover]}
  - name: asking for a person 7
    turns:
      - {say: just put me on to an adviser, acts: [handover]}
  - name: asking for a person 8
    turns:
      - {say: I need to speak with somebody about this, acts: [handover]}
  - name: asking for help 1
    turns:
      - {say: I've never used this before, ended: false, not_acts: [handover], slots: {origin: unsaid, destination: unsaid}}
  - name: asking for help 2
    turns:
      - {say: what sort of things can I ask, ended: false, not_acts: [handover], slots: {origin: unsaid}}
  - name: asking for help 3
    turns:
      - {say: I don't get how this works, ended: false, not_acts: [handover], slots: {origin: unsaid, destination: unsaid}}
  - name: the end of the call 1
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "smashing, that's me sorted, ta ra", ended: true}
  - name: the end of the call 2
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: no I'm good thanks bye, ended: true}
  - name: the end of the call 3
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "lovely, that's everything, cheers", ended: true}
  - name: the end of the call 4
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "thanks, and how much is that", ended: false, says: [12.50]}
