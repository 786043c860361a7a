language: es
now: 2027-03-10T09:00
cases:
  - name: no accent
    turns:
      - {say: de burgos a leon, slots: {destination: León}}
  - name: no accents on either
    turns:
      - {say: de malaga a cadiz, slots: {destination: Cádiz}}
  - name: capitals throughout
    turns:
      - {typed: true, say: DE BURGOS A ÁVILA, slots: {destination: Ávila}}
  - name: the article and the preposition
    turns:
      - {say: de Burgos a A Coruña, slots: {destination: A Coruña}}
  - name: one a for both
    turns:
      - {say: de burgos a coruña, slots: {destination: A Coruña}}
  - name: the Castilian article
    turns:
      - {say: de burgos a la coruña, slots: {destination: A Coruña}}
  - name: no tilde
    turns:
      - {typed: true, say: de burgos a la coruna, slots: {destination: A Coruña}}
  - name: the article in an origin
    turns:
      - {say: de a coruña a ávila, slots: {origin: A Coruña}}
  - name: the town of a station
    turns:
      - {say: de burgos a madrid, slots: {destination: Madrid-Chamartín}}
  - name: a station without its town
    turns:
      - {say: de burgos a chamartín, slots: {destination: Madrid-Chamartín}}
  - name: no hyphen
    turns:
      - {say: de burgos a madrid chamartin, slots: {destination: Madrid-Chamartín}}
  - name: with the word station
    turns:
      - {say: quiero ir a la estación de Chamartín, slots: {destination: Madrid-Chamartín}}
  - name: the first of two languages
    turns:
      - {say: de madrid a alicante, slots: {destination: Alicante/Alacant}}
  - name: the second of two languages
    turns:
      - {say: de madrid a alacant, slots: {destination: Alicante/Alacant}}
  - name: a Basque name
    turns:
      - {say: de burgos a bilbo, slots: {destination: Bilbao}}
  - name: b for v
    turns:
      - {say: de córdoba a sebilla, slots: {destination: Sevilla}}
  - name: y for ll
    turns:
      - {say: de córdoba a seviya, slots: {destination: Sevilla}}
  - name: v for b
    turns:
      - {say: de madrid a córdova, slots: {destination: Córdoba}}
  - name: seseo
    turns:
      - {say: de sevilla a cadis, slots: {destination: Cádiz}}
  - name: spelled when asked
    turns:
      - {after: request(destination), say: ele e o ene, slots: {destination: León}}
  - name: spelled in letters
    turns:
      - {after: request(origin), say: b u r g o s, slots: {origin: Burgos}}
  - name: spelled with examples
    turns:
      - {after: request(destination), say: ce de casa a de i zeta, slots: {destination: Cádiz}}
  - name: spelled unprompted
    turns:
      - {say: de sevilla a c a d i z, slots: {destination: Cádiz}}
  - name: an unlisted town
    turns:
      - {say: de Burgos a Marbella, slots: {destination: unsaid}, not_acts: [offer], says: [Marbella]}
  - name: an unlisted saint
    turns:
      - {say: de Burgos a San Diego, slots: {destination: unsaid}, not_acts: [offer], says: [Diego]}
  - name: a near neighbour is not answered
    turns:
      - {say: de burgos a melilla, not_acts: [offer]}
  - name: nor when it is typed
    turns:
      - {typed: true, say: de Burgos a Malagón, not_acts: [offer]}
