/** Made-up records in each publisher's shape. */

export const gobdoRecord = (n = 1) => ({
  slug: `permiso-${n}`,
  service_name: `Permiso de feria ${n}`,
  description: '<p>Autoriza una feria &amp; su montaje.</p>',
  institution_name: 'Ministerio de Ferias',
  institution_acronym: 'MIFE',
  institution_phone: '8095550100',
  is_web_mode: 1,
  is_person_mode: 0,
  punto_gob: [],
  price: [
    {
      concept: 'Emisión',
      variations: [
        { concept: 'Regular', price: '1500.00', coin: { short_name: 'DOP' }, days: 10, hours: 0, months: 0 },
        { concept: 'Expreso', price: '3000.00', coin: { short_name: 'DOP' }, days: 1, hours: 4, months: 0 },
      ],
    },
  ],
});

const day = (dia) => ({ dia, inicioManiana: '08:30', finManiana: '16:30' });

export const gobboRecord = (id = '7') => ({
  id,
  estado: 'PUBLICADO',
  fechaActualización: '09/07/2025',
  nombre: 'Registro de colmenas',
  descripcion: 'Inscribe un apiario.',
  palabrasClave: null,
  entidad: {
    nombre: 'Servicio Apícola',
    sigla: 'SEAP',
    telefonoContacto: '(591) 5550100',
    correoElectronicoContacto: 'info@example.org',
  },
  modalidades: [
    {
      tipo: 'PRESENCIAL',
      url: null,
      publico: [
        {
          nombrePublicoObjetivo: 'Persona natural',
          tieneCosto: true,
          duracion: '10',
          unidadMedidaDuracion: 'Día(s)',
          procedimiento: '<ol><li>Pida turno</li><li>Pague</li></ol>',
          formaCobro: ['Efectivo'],
          costos: [{ conceptoPago: 'Folder', costo: '25.00', moneda: 'Bs' }],
          requisitos: [{ nombre: 'Cédula', comentario: 'Original' }],
          horario: [day('Lunes'), day('Martes')],
        },
      ],
    },
  ],
  ubicaciones: [{ nombre: 'Oficina central', ubicacion: { dirección: 'Calle Ejemplo 1' } }],
});

export const zaragozaRecord = (id = 1) => ({
  id,
  title: `Alta de pozo ${id}`,
  descabre: 'Registra un pozo.',
  presencial: true,
  enlinea: false,
  presentar: {
    id: 90,
    title: 'Oficina de Pozos',
    calle: 'Calle Ejemplo 2',
    horario: 'De 8,30 a 14 h',
    tel: { tel: '555 010 200' },
  },
  preguntas: [{ id: 5, title: '¿Caduca?', answer: '<p>No caduca.</p>' }],
});

/** The second row lacks the empty `tipos`, as the real export's rows may. */
export const ZARAGOZA_CSV = `id,title,descabre,presencial,enlinea,presentar,phone,pago,enlineaUrl,tipos,lastUpdated
https://example.org/tramite/1,Alta de pozo 1,Registra un pozo.,true,false,https://example.org/organigrama/90,,,,x,2016-01-02T10:00:00
https://example.org/tramite/2,Baja de pozo,"<p>Sella un pozo &aacute;rido.</p>",true,true,"https://example.org/organigrama/90,https://example.org/organigrama/91",555 010 300,5 euros,https://example.org/?a=1&amp;b=2,2016-03-04T10:00:00
`;
