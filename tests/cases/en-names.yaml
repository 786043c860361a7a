language: en
now: 2027-03-10T09:00
cases:
  - name: no apostrophe
    turns:
      - {say: from ely to kings lynn, slots: {destination: "King's Lynn"}}
  - name: a curly apostrophe
    turns:
      - {typed: true, say: Ely to King’s Lynn, slots: {destination: "King's Lynn"}}
  - name: a homophone inside a name
    turns:
      - {say: from ely to kings lin, slots: {destination: "King's Lynn"}}
  - name: no hyphens
    turns:
      - {say: from derby to stoke on trent, slots: {destination: Stoke-on-Trent}}
  - name: the first word of a name
    turns:
      - {say: I need to get to Stoke tomorrow, slots: {destination: Stoke-on-Trent}}
  - name: upon for on
    turns:
      - {say: from leeds to stoke upon trent, slots: {destination: Stoke-on-Trent}}
  - name: and for an ampersand
    turns:
      - {say: from reading to elephant and castle, slots: {destination: "Elephant & Castle"}}
  - name: an ampersand typed
    turns:
      - {typed: true, say: "Reading to Elephant & Castle", slots: {destination: "Elephant & Castle"}}
  - name: capitals throughout
    turns:
      - {typed: true, say: FROM LEEDS TO YORK, slots: {destination: York}}
  - name: with the word station
    turns:
      - {say: from leeds station to york railway station, slots: {destination: York}}
  - name: a town with two stations
    turns:
      - {say: from leeds to manchester, slots: {destination: Manchester}}
  - name: one station of a town
    turns:
      - {say: from leeds to manchester victoria, slots: {destination: Manchester Victoria}}
  - name: a station without its town
    turns:
      - {say: from leeds to piccadilly, slots: {destination: Manchester Piccadilly}}
  - name: a clipped station
    turns:
      - {say: from leeds to manchester picc, slots: {destination: Manchester Piccadilly}}
  - name: a clipped town
    turns:
      - {say: from leeds to man piccadilly, slots: {destination: Manchester Piccadilly}}
  - name: another clipped station
    turns:
      - {typed: true, say: Leeds to Manchester Vic please, slots: {destination: Manchester Victoria}}
  - name: a misspelt station
    turns:
      - {typed: true, say: Leeds to Manchester Picadilly, slots: {destination: Manchester Piccadilly}}
  - name: a misspelt town
    turns:
      - {typed: true, say: Leeds to Manchster, slots: {destination: Manchester}}
  - name: a split word
    turns:
      - {say: from hull to whit bee, slots: {destination: Whitby}}
  - name: a homophone
    turns:
      - {say: from york to leads, slots: {destination: Leeds}}
  - name: a name as it sounds
    turns:
      - {say: from york to darby, slots: {destination: Derby}}
  - name: a common word as a place
    turns:
      - {say: from derby to hope, slots: {destination: Hope}}
  - name: a common word as an answer
    turns:
      - {after: request(destination), say: reading, slots: {destination: Reading}}
  - name: a month as a place
    turns:
      - {say: from ely to march, slots: {destination: March}}
  - name: a word as verb and as place
    turns:
      - {say: I hope to get from Hope to Reading, slots: {origin: Hope, destination: Reading}}
  - name: a word as month and as place
    turns:
      - {say: from March to Ely on the twelfth of March, slots: {origin: March, destination: Ely, date: 2027-03-12}}
  - name: a common word is no place
    turns:
      - {say: I was reading about trains to York, slots: {origin: unsaid, destination: York}}
  - name: spelled when asked
    turns:
      - {after: request(origin), say: l e e d s, slots: {origin: Leeds}}
  - name: spelled with a double letter
    turns:
      - {after: request(destination), say: h u double l, slots: {destination: Hull}}
  - name: spelled with hyphens
    turns:
      - {after: request(destination), say: S-E-L-B-Y, slots: {destination: Selby}}
  - name: spelled with full stops
    turns:
      - {after: request(destination), say: E. L. Y., slots: {destination: Ely}}
  - name: spelled in the radio alphabet
    turns:
      - {after: request(destination), say: yankee oscar romeo kilo, slots: {destination: York}}
  - name: spelled with examples
    turns:
      - {after: request(destination), say: e as in echo l as in lima y as in yankee, slots: {destination: Ely}}
  - name: spelled unprompted
    turns:
      - {say: from leeds to b o l t o n, slots: {destination: Bolton}}
  - name: said and then spelled
    turns:
      - {say: "to bolton, b o l t o n", slots: {destination: Bolton}}
  - name: spelled in part
    turns:
      - {after: request(destination), say: w h i t, slots: {destination: Whitby}}
  - name: spelled with a misheard letter
    turns:
      - {after: request(destination), say: w h i t d y, slots: {destination: Whitby}}
  - name: a sound-alike takes over after a no
    turns:
      - {say: from leeds to boston, slots: {destination: Boston}}
      - {after: confirm(destination=Boston), say: no bolton, slots: {destination: Bolton}}
  - name: an unlisted town
    turns:
      - {say: from Leeds to Copenhagen, slots: {destination: unsaid}, not_acts: [offer], says: [Copenhagen]}
  - name: an unlisted town that holds a listed one
    turns:
      - {say: from leeds to new york, slots: {destination: unsaid}, not_acts: [offer], says: [new york]}
  - name: an unlisted town that begins like a listed one
    turns:
      - {typed: true, say: from Leeds to Stoke Newington, slots: {destination: unsaid}, not_acts: [offer], says: [Newington]}
  - name: a near neighbour is not answered
    turns:
      - {say: from leeds to bilton, not_acts: [offer]}
  - name: nor when it is typed
    turns:
      - {typed: true, say: from Leeds to Whitley, not_acts: [offer]}
  - name: a listed town and more is not answered
    turns:
      - {say: from leeds to whitby bay, not_acts: [offer]}
  - name: a near miss is answered after a yes
    turns:
      - {say: from Leeds to Whitbey, answer: {destination: Whitby}}
