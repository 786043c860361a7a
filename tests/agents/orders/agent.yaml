# One slot of each dictated type, with no database.
language: [en, es]
tasks:
  order:
    function: orders.py:order
    words: {en: [place an order, order], es: [hacer un pedido, pedir]}
    ask: [size, name, phone, voucher, born, note]
slots:
  size:
    values: [small, large]
    words: {es: tamaño}
    spoken: {small: {es: pequeño}, large: {es: grande}}
  name: {type: person, words: {es: nombre}}
  phone: {type: digits, pattern: 999 999 9999, words: {en: [phone number, number], es: teléfono}}
  voucher: {type: code, pattern: AA-9999, words: {en: [voucher code, code], es: código}}
  born: {type: past-date, words: {en: date of birth, es: fecha de nacimiento}}
  note: {type: text, words: {en: note for the driver, es: nota para el repartidor}}
reward: {max_turns: 50}
