//! Between symbols and their codes in a domain, and between a state's variables and its words.

use std::slice::Iter;
use std::sync::Arc;

use super::symbol::{self, Sym};
use super::{Lowered, Lowerer, Obstacle, Refusal, unsupported};
use crate::codegen::ir::graph::{Bin, FALSE, Id, Node, TRUE, ZERO};
use crate::model::domain::{Domain, Form, Kind, bits_for, mask};
use crate::model::layout::{Field, field_count};
use crate::value::Set;

/// The parts of a narrow domain, each with its shift.
pub fn slots(domain: &Domain) -> Vec<(&Arc<Domain>, u32)> {
    let parts: Vec<&Arc<Domain>> = match &domain.form {
        Form::Parts(_, parts) => parts.iter().collect(),
        Form::Stack(item, most) => vec![item; *most],
        _ => Vec::new(),
    };
    let mut below = domain.bits as u32;
    let place = |part: &Arc<Domain>| {
        below -= part.bits as u32;
        below % 64
    };
    parts.iter().copied().zip(parts.iter().copied().map(place)).collect()
}

/// Whether a domain's codes, as signed numbers, are in the order of their values.
pub fn keeps_order(domain: &Domain) -> bool {
    domain.bits < 64
        && !matches!(domain.form, Form::SubsetOf(_))
        && slots(domain).iter().all(|part| keeps_order(part.0))
}

fn greatest_code(domain: &Domain) -> u64 {
    match &domain.form {
        Form::OneOf(set) if domain.bits < 64 => set.len().saturating_sub(1),
        _ => mask(domain.bits as u32),
    }
}

impl Lowerer<'_> {
    /// The part of a code that lies `shift` bits up.
    pub(super) fn decode_at(&mut self, domain: &Arc<Domain>, word: Id, shift: u32) -> Lowered<Sym> {
        let code = self.graph.field(word, shift, domain.bits as u32, greatest_code(domain));
        match (&domain.form, self.graph.constant(code)) {
            (Form::OneOf(set), _) if set.is_empty() => unsupported(Obstacle::EmptyDomain),
            (_, Some(code)) => Ok(Sym::Const(domain.decode(code as u64))),
            (Form::OneOf(set), _) => self.item_at(set, code),
            (Form::SubsetOf(set), _) => Ok(self.bits_sym(set.clone(), vec![code])),
            _ => Ok(Sym::Coded(domain.clone(), code)),
        }
    }

    pub(super) fn decode_parts(&mut self, domain: &Domain, code: Id) -> Lowered<Vec<Sym>> {
        slots(domain).into_iter().map(|(part, shift)| self.decode_at(part, code, shift)).collect()
    }

    pub(super) fn decode_length(&mut self, domain: &Domain, code: Id) -> Id {
        match &domain.form {
            Form::Stack(_, most) => self.graph.field(code, 0, bits_for(*most as u64 + 1), *most as u64),
            _ => self.graph.int(slots(domain).len() as i64),
        }
    }

    /// A coded value with its outermost level taken apart.
    pub(super) fn decode_open(&mut self, domain: &Domain, code: Id) -> Lowered<Sym> {
        let (parts, length) = (self.decode_parts(domain, code)?, self.decode_length(domain, code));
        Ok(self.built(domain, parts, length))
    }

    fn built(&mut self, domain: &Domain, parts: Vec<Sym>, length: Id) -> Sym {
        match &domain.form {
            Form::Parts(Kind::Tuple, _) => symbol::tuple(parts),
            Form::Parts(Kind::Table(keys), _) => symbol::table(keys.clone(), parts),
            _ => self.list_sym(parts, length),
        }
    }

    /// A symbol's code in a narrow domain, and whether it is in the domain. If not, the code is meaningless.
    pub(super) fn encode(&mut self, sym: &Sym, domain: &Arc<Domain>) -> Lowered<(Id, Id)> {
        self.spend(1)?;
        match (sym, &domain.form) {
            (Sym::Coded(own, code), _) if own == domain => Ok((*code, TRUE)),
            (Sym::Const(value), _) => {
                Ok(domain.encode(value).map_or((ZERO, FALSE), |code| (self.graph.int(code as i64), TRUE)))
            }
            (Sym::Int(id), Form::OneOf(Set::Range(first, last))) => {
                Ok((self.graph.with(Bin::Subtract, *id, *first), self.graph.within(*id, *first, *last)))
            }
            (_, Form::OneOf(set)) => self.rank_in(sym, set),
            (_, Form::SubsetOf(set)) => {
                self.words_in(sym, set).map(|(words, ok)| (words.first().copied().unwrap_or(ZERO), ok))
            }
            _ => {
                let (parts, length, mut ok) = self.parts_for(sym, domain)?;
                let mut pieces = Vec::new();
                for (index, (part, (item, shift))) in parts.iter().zip(slots(domain)).enumerate() {
                    let (code, is_valid) = self.encode_if(part, item, index, length)?;
                    ok = self.graph.and(ok, is_valid);
                    pieces.push((code, shift, item.bits as u32));
                }
                if let Form::Stack(_, most) = domain.form {
                    pieces.push((length, 0, bits_for(most as u64 + 1)));
                }
                Ok((self.graph.assemble(pieces), ok))
            }
        }
    }

    /// As `encode`, for a slot that is zero unless it lies below `length`.
    fn encode_if(&mut self, sym: &Sym, domain: &Arc<Domain>, index: usize, length: Id) -> Lowered<(Id, Id)> {
        let (is_used, (code, ok)) = (self.is_below(index as i64, length), self.encode(sym, domain)?);
        let is_unused = self.graph.not(is_used);
        Ok((self.graph.select(is_used, code, ZERO), self.graph.or(is_unused, ok)))
    }

    /// The parts of a symbol that should be in this domain, how many are used, and whether that number fits.
    fn parts_for(&mut self, sym: &Sym, domain: &Domain) -> Lowered<(Vec<Sym>, Id, Id)> {
        match &domain.form {
            Form::Stack(_, most) => self
                .items(sym)
                .map(|(items, length)| (items, length, self.graph.with(Bin::AtMost, length, *most as i64))),
            Form::Parts(Kind::List, parts) => {
                let (items, length) = self.items(sym)?;
                Ok((items, self.graph.int(parts.len() as i64), self.graph.with(Bin::Equal, length, parts.len() as i64)))
            }
            Form::Parts(Kind::Table(keys), _) if self.fixed_keys(sym)? != *keys => Ok((Vec::new(), ZERO, FALSE)),
            _ => self
                .parts(sym)
                .map(|parts| (self.graph.int(parts.len() as i64), parts))
                .map(|(count, parts)| (parts, count, TRUE)),
        }
    }

    /// A code that is valid whatever the guard, if the guard shows the symbol to be in the domain.
    pub(super) fn sure_code(&mut self, sym: &Sym, domain: &Arc<Domain>) -> Lowered<Option<Id>> {
        match self.encode(sym, domain) {
            Ok((code, ok)) => Ok((self.settled(ok) == TRUE).then(|| self.graph.select(ok, code, ZERO))),
            Err(Refusal::Unsupported(..)) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// Both symbols as codes of one domain, if one is coded and the other is cheap to code.
    pub(super) fn common_codes(&mut self, a: &Sym, b: &Sym) -> Lowered<Option<(Arc<Domain>, Id, Id)>> {
        let ((Sym::Coded(domain, _), Sym::Coded(..) | Sym::Const(_)) | (Sym::Const(_), Sym::Coded(domain, _))) = (a, b)
        else {
            return Ok(None);
        };
        Ok(self.sure_code(a, domain)?.zip(self.sure_code(b, domain)?).map(|(x, y)| (domain.clone(), x, y)))
    }

    pub(super) fn load_state(&mut self) -> Lowered<Vec<Sym>> {
        let layout = &self.lowering.model.layout;
        layout.variables.iter().map(|(domain, fields)| self.load(domain, &mut fields.iter())).collect()
    }

    fn word(&mut self, index: usize) -> Id {
        self.graph.add(Node::Word(index, self.lowering.model.layout.used[index]))
    }

    fn load_field(&mut self, field: &Field, most: u64) -> Id {
        let word = self.word(field.word);
        self.graph.field(word, field.shift, field.bits, most)
    }

    fn load(&mut self, domain: &Arc<Domain>, fields: &mut Iter<Field>) -> Lowered<Sym> {
        self.spend(1)?;
        let (parts, length): (Vec<&Arc<Domain>>, Id) = match &domain.form {
            Form::SubsetOf(set) if !domain.is_narrow() => {
                let words = fields
                    .take(domain.bits.div_ceil(64) as usize)
                    .map(|field| self.load_field(field, u64::MAX))
                    .collect();
                return Ok(self.bits_sym(set.clone(), words));
            }
            Form::Parts(_, parts) if !domain.is_narrow() => {
                (parts.iter().collect(), self.graph.int(parts.len() as i64))
            }
            Form::Stack(item, most) if !domain.is_narrow() => {
                (vec![item; *most], self.load_field(fields.next().ok_or(Refusal::Dead)?, *most as u64))
            }
            _ => {
                let field = fields.next().ok_or(Refusal::Dead)?;
                let word = self.word(field.word);
                return self.decode_at(domain, word, field.shift);
            }
        };
        let parts = parts.into_iter().map(|part| self.load(part, fields)).collect::<Lowered<_>>()?;
        Ok(self.built(domain, parts, length))
    }

    /// The words of the current state, after the domain check. `before` is the state as it was loaded.
    pub(super) fn store_state(&mut self, before: &[Sym]) -> Lowered<Vec<Id>> {
        let layout = &self.lowering.model.layout;
        let mut pieces = vec![Vec::new(); layout.width()];
        for (((domain, fields), sym), old) in layout.variables.iter().zip(self.scope.state.clone()).zip(before) {
            let mut codes = Vec::new();
            if sym.is(old) {
                codes.extend(fields.iter().map(|field| self.load_field(field, u64::MAX)));
            } else {
                let ok = self.store(&sym, domain, &mut codes)?;
                self.check(ok)?;
            }
            self.spend(fields.len())?;
            fields.iter().zip(codes).for_each(|(field, code)| pieces[field.word].push((code, field.shift, field.bits)));
        }
        Ok(pieces.into_iter().map(|pieces| self.graph.assemble(pieces)).collect())
    }

    /// Adds a code for each field of the domain, and says whether the symbol is in it.
    fn store(&mut self, sym: &Sym, domain: &Arc<Domain>, codes: &mut Vec<Id>) -> Lowered<Id> {
        let items: Vec<&Arc<Domain>> = match &domain.form {
            Form::SubsetOf(set) if !domain.is_narrow() => {
                return self.words_in(sym, set).map(|(words, ok)| (codes.extend(words), ok).1);
            }
            Form::Parts(_, parts) if !domain.is_narrow() => parts.iter().collect(),
            Form::Stack(item, most) if !domain.is_narrow() => vec![item; *most],
            _ => return self.encode(sym, domain).map(|(code, ok)| (codes.push(code), ok).1),
        };
        let (parts, length, mut ok) = self.parts_for(sym, domain)?;
        if matches!(domain.form, Form::Stack(..)) {
            codes.push(length);
        }
        for (index, item) in items.into_iter().enumerate() {
            let (first, is_used) = (codes.len(), self.is_below(index as i64, length));
            let is_valid = parts.get(index).map(|part| self.store(part, item, codes)).transpose()?.unwrap_or(TRUE);
            codes.resize(first + field_count(item), ZERO);
            codes[first..].iter_mut().for_each(|code| *code = self.graph.select(is_used, *code, ZERO));
            let is_unused = self.graph.not(is_used);
            let fits = self.graph.or(is_unused, is_valid);
            ok = self.graph.and(ok, fits);
        }
        Ok(ok)
    }
}
