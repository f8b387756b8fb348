//! Which accounts are the plan's own.

use foldhash::HashSet;

use crate::address::Mode;
use crate::analysis::findings::infrastructure::Infrastructure;
use crate::error::Result;
use crate::model::Change;

/// AWS's own accounts, from which load balancers in the older regions deliver their logs.
const LOG_DELIVERY: &str = "009996457667 027434742980 033677994240 037604701340 048591011584 \
    054676820928 076674570225 098369216593 114774131450 127311923021 156460612806 190560391635 \
    383597477331 507241528517 582318560864 589379963580 600734575887 635631232127 638102146993 \
    652711504416 718504428378 754344448648 783225319266 797873946194 897822967062 985666609251";

/// If no holder has an ARN yet, this many other objects are asked for theirs.
const MOST_ASKED: usize = 50;

pub struct Accounts(HashSet<String>);

impl Accounts {
    pub fn new(infrastructure: &Infrastructure, changes: &[Change]) -> Result<Self> {
        let managed = changes.iter().filter(|it| it.mode() == Mode::Managed);
        let mut own = HashSet::from_iter(managed.filter_map(account_of));
        for address in infrastructure.data_sources("aws_caller_identity") {
            own.extend(infrastructure.get(address)?.as_ref().and_then(account_of));
        }
        let others = (infrastructure.plan.mentions())
            .filter(|it| it.mode() == Mode::Managed && it.type_name().starts_with("aws_"));
        for object in others.take(MOST_ASKED) {
            if own.is_empty() {
                own.extend(account_of(&object.change()?));
            }
        }
        Ok(Self(own))
    }

    pub fn are_known(&self) -> bool {
        !self.0.is_empty()
    }

    /// Also if the plan doesn't show its own account.
    pub fn is_outside(&self, account: &str) -> bool {
        is_account(account) && !self.0.contains(account) && !LOG_DELIVERY.contains(account)
    }
}

fn is_account(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|it| it.is_ascii_digit())
}

fn account_of(change: &Change) -> Option<String> {
    let sides = [change.before(), change.after()].into_iter();
    let mut accounts = sides.filter_map(|it| it.text_at("arn").split(':').nth(4));
    accounts.find(|it| is_account(it)).map(String::from)
}
