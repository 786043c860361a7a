# Model-labelled.
language: es
now: 2027-03-10T09:00  # a Wednesday
cases:
  - name: search 1
    turns:
      - {say: hola estoy buscando un sitio barato para cenar por el centro, slots: {pricerange: cheap, area: centre}}
  - name: search 2
    turns:
      - {say: se me antoja comida mexicana, slots: {food: Mexican}}
  - name: search 3
    turns:
      - {say: algún chino que no sea caro, slots: {food: Chinese}, not_slots: {pricerange: expensive}}
  - name: search 4
    turns:
      - {say: quiero cenar en un japonés en la zona este, slots: {food: Japanese, area: east}}
  - name: search 5
    turns:
      - {say: este quiero un restaurante griego, slots: {food: Greek, area: unsaid}}
  - name: search 6
    turns:
      - {after: "request(area)", say: me da exactamente igual, slots: {area: dontcare}}
  - name: search 7
    turns:
      - {after: "request(food)", say: la que sea, slots: {food: dontcare}}
  - name: search 8
    turns:
      - {after: "request(pricerange)", say: ni muy caro ni muy barato, not_slots: {pricerange: cheap}}
  - name: search 9
    turns:
      - {say: un restaurante de comida etíope, not_acts: [offer], slots: {food: unsaid}}
  - name: search 10
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿me pasa el teléfono?", says: [960582]}
  - name: search 11
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "y eso por dónde queda exactamente, en qué calle", says: [Ferry Lane]}
  - name: search 12
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: pásame la dirección y el número, says: [Ferry Lane, 960582]}
  - name: search 13
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿es caro?", acts: [inform], slots: {pricerange: expensive}}
  - name: search 14
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "italiano no, mejor francés", slots: {food: French}}
  - name: search 15
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿y en cualquier otra zona?", not_slots: {area: south}}
  - name: search 16
    turns:
      - {say: cuál es el teléfono de el colibrí, says: [960994]}
  - name: search 17
    turns:
      - {say: "¿dónde puedo comer comida india sin gastar mucho, algo económico?", slots: {food: Indian, pricerange: cheap}}
  - name: search 18
    turns:
      - {say: recomiéndame un buen tailandés, slots: {food: Thai}}
  - name: search 19
    turns:
      - {say: "andamos buscando algo en el norte, la comida da igual", slots: {area: north, food: dontcare}}
  - name: search 20
    turns:
      - {say: quiero ir de tapas por el centro, slots: {food: Spanish, area: centre}}
  - name: search 21
    turns:
      - {say: cualquier cosa menos comida china, not_slots: {food: Chinese}}
  - name: search 22
    turns:
      - {after: "request(area)", say: por el oeste si puede ser, slots: {area: west}}
  - name: search 23
    turns:
      - {after: "request(pricerange)", say: el precio no es problema, slots: {pricerange: dontcare}}
  - name: search 24
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿a qué número llamo para reservar?", says: [960582]}
  - name: search 25
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿dónde está ubicado?", says: [Ferry Lane]}
  - name: search 26
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿qué tipo de comida dan?", acts: [inform], slots: {food: Italian}}
  - name: search 27
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿y algo más barato?", not_slots: {pricerange: expensive}}
  - name: search 28
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: y uno griego, slots: {food: Greek}}
  - name: search 29
    turns:
      - {say: "quiero comer algo francés, precio medio", slots: {food: French, pricerange: moderate}}
  - name: search 30
    turns:
      - {say: "¿hay algún mexicano por la zona oeste?", slots: {food: Mexican, area: west}}
  - name: search 31
    turns:
      - {say: tengo antojo de sushi, slots: {food: Japanese}}
  - name: search 32
    turns:
      - {say: un lugar de lujo para celebrar un aniversario, slots: {pricerange: expensive}}
  - name: search 33
    turns:
      - {after: "request(food)", say: no tengo ninguna preferencia, slots: {food: dontcare}}
  - name: search 34
    turns:
      - {after: "request(area)", say: donde sea, slots: {area: dontcare}}
  - name: search 35
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿tienes el número?", says: [960582]}
  - name: search 36
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿cómo llego hasta allí?", says: [Ferry Lane]}
  - name: search 37
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿en qué zona está?", says: [sur]}
  - name: search 38
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "no, en el sur no, en el centro", slots: {area: centre}}
  - name: search 39
    turns:
      - {say: un italiano baratito, slots: {food: Italian, pricerange: cheap}}
  - name: search 40
    turns:
      - {say: quisiera cenar comida griega en el oeste, slots: {food: Greek, area: west}}
  - name: search 41
    turns:
      - {say: busco restaurante, slots: {food: unsaid, area: unsaid}}
  - name: search 42
    turns:
      - {after: "request(area)", say: no importa la zona, slots: {area: dontcare}}
  - name: search 43
    turns:
      - {after: "request(pricerange)", say: que no sea muy caro, not_slots: {pricerange: expensive}}
  - name: search 44
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: deme el teléfono y la dirección, says: [960582, Ferry Lane]}
  - name: search 45
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿cómo anda de precios?", acts: [inform]}
  - name: search 46
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: mejor comida japonesa, slots: {food: Japanese}}
  - name: search 47
    turns:
      - {say: me gustaría un restaurante chino económico, slots: {food: Chinese, pricerange: cheap}}
  - name: search 48
    turns:
      - {say: algo de cocina española por el centro de la ciudad, slots: {food: Spanish, area: centre}}
  - name: search 49
    turns:
      - {after: "request(food)", say: "me da lo mismo, lo que haya", slots: {food: dontcare}}
  - name: search 50
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿y su teléfono cuál es?", says: [960582]}
  - name: search 51
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: "¿me indica la calle?", says: [Ferry Lane]}
  - name: search 52
    turns:
      - {say: busco un restaurante italiano caro en el sur, answer: {name: Nonna Pia}}
      - {say: prefiero en el norte, slots: {area: north}}
