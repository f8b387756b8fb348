//! Functions on ranges of IP addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::arguments::{Arguments, strings};
use super::{Answer, Function, MANY, Refusal, string};

pub(super) const FUNCTIONS: &[Function] = &[
    ("cidrhost", 2..=2, |call| {
        let (network, host) = (Network::read(call)?, call.whole(1)?);
        let offset = match host {
            0.. => Some(host as u128).filter(|it| *it <= network.span()),
            _ => network.span().checked_sub(!host as u128),
        };
        string(network.address(network.first + offset.ok_or(NO_ROOM)?)?)
    }),
    ("cidrnetmask", 1..=1, |call| match Network::read(call)? {
        network if network.width == 32 => string(network.address(!network.span())?),
        _ => Err(Refusal::Invalid("needs an IPv4 range")),
    }),
    ("cidrsubnet", 3..=3, |call| {
        let (outer, number) = (Network::read(call)?, call.whole(2)?);
        let number = u128::try_from(number).map_err(|_| NEGATIVE)?;
        let mut inner = outer.narrowed(call.whole(1)?)?;
        let offset = number.checked_mul(inner.span().saturating_add(1));
        inner.first += offset.filter(|it| *it <= outer.span()).ok_or(NO_ROOM)?;
        string(inner.text()?)
    }),
    ("cidrsubnets", 1..=MANY, cidrsubnets),
];

const NO_ROOM: Refusal = Refusal::Invalid("has too few addresses in its range");
const NEGATIVE: Refusal = Refusal::Lacking("with a negative number");

#[derive(Clone, Copy)]
struct Network {
    first: u128,
    /// The bits of the prefix.
    length: u32,
    /// The bits of an address.
    width: u32,
}

impl Network {
    fn read(call: &Arguments) -> Answer<Self> {
        let (text, malformed) = (
            call.text(0)?,
            Refusal::Invalid("needs a range in CIDR notation"),
        );
        let (address, length) = text.split_once('/').ok_or(malformed)?;
        let (first, width) = match address.parse() {
            Ok(IpAddr::V4(address)) => (address.to_bits().into(), 32),
            Ok(IpAddr::V6(address)) => (address.to_bits(), 128),
            // The engines also take leading zeros.
            Err(_) => return Err(Refusal::Lacking("with this address")),
        };
        let length = length
            .parse()
            .ok()
            .filter(|it| *it <= width && !length.starts_with('+'));
        let mut network = Self {
            first,
            length: length.ok_or(malformed)?,
            width,
        };
        network.first &= !network.span();
        Ok(network)
    }

    /// From the first address to the last.
    fn span(self) -> u128 {
        u128::MAX.unbounded_shr(128 - self.width + self.length)
    }

    fn narrowed(self, bits: i64) -> Answer<Self> {
        match u32::try_from(bits) {
            Ok(bits) if bits > self.width - self.length => Err(NO_ROOM),
            Ok(bits @ ..=32) => Ok(Self {
                length: self.length + bits,
                ..self
            }),
            _ => Err(Refusal::Lacking(
                "with fewer than 0 or more than 32 new bits",
            )),
        }
    }

    fn address(self, bits: u128) -> Answer<String> {
        match Ipv6Addr::from_bits(bits) {
            _ if self.width == 32 => Ok(Ipv4Addr::from_bits(bits as u32).to_string()),
            address if address.to_ipv4_mapped().is_none() => Ok(address.to_string()),
            _ => Err(Refusal::Lacking("with an IPv4 address inside IPv6")),
        }
    }

    fn text(self) -> Answer<String> {
        Ok(format!("{}/{}", self.address(self.first)?, self.length))
    }
}

fn cidrsubnets(call: &Arguments) -> Answer {
    let outer = Network::read(call)?;
    let (mut free, mut all) = (Some(0u128), Vec::new());
    for index in 1..call.values.len() {
        let mut inner = match call.whole(index)? {
            ..=0 => return Err(Refusal::Invalid("needs at least one new bit")),
            bits => outer.narrowed(bits)?,
        };
        let size = inner.span() + 1;
        let offset = free.and_then(|it| it.checked_next_multiple_of(size));
        let offset = offset.filter(|it| *it <= outer.span()).ok_or(NO_ROOM)?;
        inner.first += offset;
        free = offset.checked_add(size);
        all.push(inner.text()?);
    }
    Ok(strings(all))
}
