import ts from 'typescript';
import { hasObjectFlag, is, withoutSubstitution } from './kinds.ts';

const { TypeFlags: Flags, ObjectFlags } = ts;

function mappedNode(type: ts.Type): ts.MappedTypeNode | undefined {
  return hasObjectFlag(type, ObjectFlags.Mapped) ? type.symbol.declarations?.find(ts.isMappedTypeNode) : undefined;
}

/** A type that is not worked out until its type arguments are known. */
export interface Computation {
  /** Equal for two that are computed in the same way. */
  form: string;
  operands: ts.Type[];
  results: ts.Type[];
  /** Type arguments that the results use further in. */
  given: ts.Type[];
  parameters: readonly ts.Type[];
}

export function computationOf(type: ts.Type, checker: ts.TypeChecker): Computation | undefined {
  const at = (node: ts.TypeNode | undefined): ts.Type[] => (node ? [checker.getTypeFromTypeNode(node)] : []);
  const plain = (form: string, operands: readonly ts.Type[], results: ts.Type[] = []): Computation => ({
    form,
    operands: [...operands],
    results,
    given: [],
    parameters: [],
  });
  if (is(type, Flags.Conditional)) {
    const { root, checkType, extendsType } = type as ts.ConditionalType;
    const branches = branchesOf(type, [root.node.trueType, root.node.falseType], checker);
    const parameters = root.inferTypeParameters ?? [];
    return { form: `conditional ${root.isDistributive}`, operands: [checkType, extendsType], ...branches, parameters };
  }
  if (is(type, Flags.IndexedAccess)) {
    const { objectType, indexType } = type as ts.IndexedAccessType;
    return plain('access', [indexType], [objectType]);
  }
  if (is(type, Flags.Index)) return plain('keyof', [(type as ts.IndexType).type]);
  if (is(type, Flags.StringMapping)) return plain(type.symbol.name, [(type as ts.StringMappingType).type]);
  if (is(type, Flags.TemplateLiteral)) {
    const { texts, types } = type as ts.TemplateLiteralType;
    return plain(JSON.stringify(texts), [], [...types]);
  }
  const node = mappedNode(type);
  if (!node) return undefined;
  // Asking for the members makes the checker fill in the instantiated keys.
  checker.getPropertiesOfType(type);
  const { constraintType } = type as { constraintType?: ts.Type };
  const keys = constraintType ?? at(node.typeParameter.constraint)[0];
  if (!keys || !isGeneric(keys)) return undefined;
  const modifiers = [node.readonlyToken, node.questionToken].map(
    (token) => token && (token.kind === ts.SyntaxKind.MinusToken ? '-' : '+'),
  );
  return {
    form: `mapped ${modifiers.join()}`,
    operands: [keys, ...at(node.nameType)],
    ...branchesOf(type, node.type ? [node.type] : [], checker),
    parameters: [checker.getDeclaredTypeOfSymbol(checker.getSymbolAtLocation(node.typeParameter.name)!)],
  };
}

function isGeneric(type: ts.Type): boolean {
  if (is(type, Flags.TemplateLiteral)) return (type as ts.TemplateLiteralType).types.some(isGeneric);
  return type.isUnionOrIntersection() ? type.types.some(isGeneric) : is(type, Flags.InstantiableNonPrimitive | Flags.Index);
}

/** The checker's own record of what an instance puts in place of type parameters. */
interface Mapper {
  source?: ts.Type;
  target?: ts.Type;
  sources?: ts.Type[];
  targets?: ts.Type[] | (() => ts.Type)[];
  mapper1?: Mapper;
  mapper2?: Mapper;
}

function argumentFor(parameter: ts.Type, mapper: Mapper | undefined): ts.Type | undefined {
  if (!mapper) return undefined;
  const found = mapper.source === parameter ? mapper.target : mapper.targets?.[mapper.sources!.indexOf(parameter)];
  return (
    (typeof found === 'function' ? found() : found) ??
    argumentFor(parameter, mapper.mapper1) ??
    argumentFor(parameter, mapper.mapper2)
  );
}

/**
 * The results of a computation as they are written, and the arguments that this instance gives them.
 * They are not instantiated, since a recursive type would then never end.
 */
function branchesOf(type: ts.Type, nodes: ts.TypeNode[], checker: ts.TypeChecker): Pick<Computation, 'results' | 'given'> {
  const { mapper } = type as { mapper?: Mapper };
  const at = (node: ts.TypeNode): ts.Type => withoutSubstitution(checker.getTypeFromTypeNode(node));
  const given = new Map<ts.Type, ts.Type>();
  const visit = (node: ts.Node): void => {
    const isParameter =
      ts.isTypeReferenceNode(node) && (checker.getSymbolAtLocation(node.typeName)?.flags ?? 0) & ts.SymbolFlags.TypeParameter;
    const parameter = isParameter ? at(node) : undefined;
    const argument = parameter && argumentFor(parameter, mapper);
    if (argument && argument.symbol !== parameter.symbol) given.set(parameter, argument);
    ts.forEachChild(node, visit);
  };
  const results = nodes.map((node) => {
    const argument = argumentFor(at(node), mapper);
    if (mapper && !argument) visit(node);
    return argument ?? at(node);
  });
  return { results, given: [...given.values()] };
}
