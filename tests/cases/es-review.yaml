language: es
now: 2027-03-10T09:00
cases:
  - name: "de León a Córdoba mañana, no puedo salir antes de las tres de la tarde"
    turns:
      - {say: "de León a Córdoba mañana, no puedo salir antes de las tres de la tarde", slots: {depart: "15:00.."}, answer: {departs: "16:40"}}
  - name: "de León a Córdoba mañana, no puedo llegar más tarde de las tres de la tarde"
    turns:
      - {say: "de León a Córdoba mañana, no puedo llegar más tarde de las tres de la tarde", slots: {arrive: "..15:00"}, answer: {departs: "12:40"}}
  - name: "de León a Córdoba mañana, no quiero llegar después de las tres de la tarde"
    turns:
      - {say: "de León a Córdoba mañana, no quiero llegar después de las tres de la tarde", slots: {arrive: "..15:00"}, answer: {departs: "12:40"}}
  - name: "de Bilbao a Sevilla pasando por León"
    turns:
      - {say: "de Bilbao a Sevilla pasando por León", slots: {origin: "Bilbao", destination: "Sevilla"}}
  - name: "Burgos en vez de León"
    turns:
      - {say: "de León a Córdoba"}
      - {say: "Burgos en vez de León", slots: {origin: "Burgos", destination: "Córdoba"}}
  - name: "y de allí a Cádiz"
    turns:
      - {say: "de León a Córdoba"}
      - {say: "y de allí a Cádiz", slots: {origin: "Córdoba", destination: "Cádiz"}}
  - name: "de León a Córdoba en abril"
    turns:
      - {say: "de León a Córdoba en abril", not_acts: ["offer"]}
  - name: "¿para en Ávila?"
    turns:
      - {say: "de León a Córdoba"}
      - {say: "¿para en Ávila?", slots: {destination: "Córdoba"}}
  - name: hasta, negado
    turns:
      - {say: "de León a Córdoba mañana, no puedo salir hasta las tres de la tarde", slots: {depart: "15:00.."}}
  - name: una coma deshace la negación
    turns:
      - {say: de León a Córdoba mañana}
      - {say: "no, quiero salir antes de las tres de la tarde", slots: {depart: "..15:00"}}
  - name: horas más tarde
    turns:
      - {say: de León a Córdoba mañana a las ocho de la mañana, answer: {departs: "08:40"}}
      - {say: cuatro horas más tarde, answer: {departs: "12:40"}}
      - {say: el siguiente, answer: {departs: "14:40"}}
      - {say: el primero que me dijiste, answer: {departs: "12:40"}}
  - name: un lugar del que solo se habla
    turns:
      - {say: de León a Córdoba}
      - {say: mi hermana vive en Sevilla, slots: {origin: León, destination: Córdoba}}
  - name: un nombre desconocido con su preposición
    turns:
      - {say: de León a Palma de Mallorca, slots: {origin: León}, says: [Palma de Mallorca]}
  - name: un nombre desconocido solo
    turns:
      - {say: quiero ir a Palma de Mallorca, says: [Palma de Mallorca]}
