//! IP addresses, and networks in CIDR notation.

use std::net::IpAddr;

use cel::objects::Opaque;
use ipnet::IpNet;

use super::call::Call;
use super::{Entry, opaque};
use crate::expr::outcome::{CelResult, Outcome, result};

pub(super) const ENTRIES: &[Entry] = &[
    entry!("ip(text)", |call| opaque::outcome(call.parsed(0, Ip::parse)?)),
    entry!("isIP(text)", |call| result(Ip::parse(call.text(0)?).is_ok())),
    entry!("ip.isCanonical(text)", |call| result(call.parsed(0, Ip::parse)?.0.to_string() == call.text(0)?)),
    entry!(".family()", |call| result(if call.opaque::<Ip>(0)?.0.is_ipv4() { 4 } else { 6 })),
    entry!(".isUnspecified()", |call| ask(call, IpAddr::is_unspecified)),
    entry!(".isLoopback()", |call| ask(call, IpAddr::is_loopback)),
    entry!(".isLinkLocalMulticast()", |call| ask(call, is_link_local_multicast)),
    entry!(".isLinkLocalUnicast()", |call| ask(call, is_link_local_unicast)),
    entry!(".isGlobalUnicast()", |call| ask(call, is_global_unicast)),
    entry!("cidr(text)", |call| opaque::outcome(call.parsed(0, Cidr::parse)?)),
    entry!("isCIDR(text)", |call| result(Cidr::parse(call.text(0)?).is_ok())),
    entry!(".containsIP(ip)", |call| result(network(call)?.contains(&operand(call, Ip::parse)?.0))),
    entry!(".containsCIDR(cidr)", |call| result(network(call)?.contains(&operand(call, Cidr::parse)?.0))),
    entry!(".ip()", |call| opaque::outcome(Ip(network(call)?.addr()))),
    entry!(".masked()", |call| opaque::outcome(Cidr(network(call)?.trunc()))),
    entry!(".prefixLength()", |call| result(network(call)?.prefix_len())),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ip(pub IpAddr);

/// It keeps the bits after its prefix, so `10.0.0.1/8` is not `10.0.0.0/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cidr(pub IpNet);

impl Ip {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let has_zero = |part: &str| part.len() > 1 && part.starts_with('0');
        match text.parse() {
            Ok(IpAddr::V6(address)) if address.to_ipv4_mapped().is_some() => {
                Err("an IPv4 address mapped into IPv6 is not allowed")
            }
            Ok(address) => Ok(Self(address)),
            Err(_) if text.is_empty() => Err("the address is empty"),
            Err(_) if text.trim() != text => Err("the address has white space around it"),
            Err(_) if text.contains('%') => Err("an address with a zone is not allowed"),
            Err(_) if text.contains('/') => Err("an address has no prefix length; `cidr` reads a network"),
            Err(_) if !text.contains(':') && text.split('.').any(has_zero) => {
                Err("an IPv4 address has no leading zeros")
            }
            Err(_) => Err("the address is neither IPv4, such as '10.0.0.1', nor IPv6, such as 'fd00::1'"),
        }
    }
}

impl Cidr {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (address, length) =
            text.split_once('/').ok_or("a network ends in a prefix length, as '10.0.0.0/8' does")?;
        let Ip(address) = Ip::parse(address)?;
        let bits: Option<u8> = length.parse().ok().filter(|bits: &u8| bits.to_string() == length);
        bits.and_then(|bits| IpNet::new(address, bits).ok()).map(Self).ok_or(match address {
            IpAddr::V4(_) => "the prefix length is no number from 0 to 32",
            IpAddr::V6(_) => "the prefix length is no number from 0 to 128",
        })
    }
}

fn network(call: &Call) -> CelResult<IpNet> {
    Ok(call.opaque::<Cidr>(0)?.0)
}

/// It may still be text.
fn operand<T: Opaque + Clone>(call: &Call, parse: fn(&str) -> Result<T, &'static str>) -> CelResult<T> {
    call.opaque(1).or_else(|_| call.parsed(1, parse))
}

fn ask<'b, 'v>(call: &Call, question: fn(&IpAddr) -> bool) -> Outcome<'b, 'v> {
    result(question(&call.opaque::<Ip>(0)?.0))
}

fn is_link_local_multicast(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => matches!(address.octets(), [224, 0, 0, _]),
        IpAddr::V6(address) => address.is_multicast() && address.octets()[1] % 16 == 2,
    }
}

fn is_link_local_unicast(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

/// Private addresses are global in this sense.
fn is_global_unicast(address: &IpAddr) -> bool {
    let is_broadcast = matches!(address, IpAddr::V4(address) if address.is_broadcast());
    !(is_broadcast
        || address.is_unspecified()
        || address.is_loopback()
        || address.is_multicast()
        || is_link_local_unicast(address))
}
