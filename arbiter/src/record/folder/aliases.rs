//! The names under which students appear to each other.

use rand::TryRngCore;
use rand::rngs::OsRng;
use rand::seq::IteratorRandom;

use crate::text::numbered;

const ADJECTIVES: &str = "\
amber azure bold brave breezy bright brisk calm cheery civic clever coral cosmic crisp \
daring dawn deft eager early epic fair fancy fleet frosty gentle gilded glad golden grand \
hardy hazel indigo ivory jade jolly keen lively lucid lunar mellow merry misty nimble noble \
olive plucky polar proud quick quiet rapid royal ruby sage scarlet silver sleek snowy solar \
spry steady sunny swift vivid";
const ANIMALS: &str = "\
alpaca avocet badger beaver bison bobcat condor crane curlew dingo dolphin eagle egret elk \
falcon ferret finch fox gazelle gecko hare heron ibex ibis jaguar kestrel kiwi koala lark \
lemur leopard llama lynx magpie marmot marten merlin moose narwhal newt ocelot orca oriole \
osprey otter owl panda pelican penguin plover puffin puma quail raven robin salmon seal \
sparrow stork swan tapir tiger toucan wren";
/// After this many draws that are all taken, an alias gets a number.
const DRAWS: usize = 20;

/// An alias that `is_free`. It comes from no seed and no name, so it tells nothing of whose it is.
pub(super) fn draw_alias(is_free: impl Fn(&str) -> bool) -> String {
    let word =
        |words: &'static str| words.split(' ').choose(&mut OsRng.unwrap_err()).unwrap_or_default();
    let draw = || format!("{}-{}", word(ADJECTIVES), word(ANIMALS));
    let (plain, last) = (std::iter::repeat_with(draw).take(DRAWS), draw());
    plain.chain(numbered(&last)).find(|alias| is_free(alias)).unwrap_or_default()
}
